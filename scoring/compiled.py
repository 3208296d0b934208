"""How kernels are compiled and cached."""

import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from llvmlite import ir
from numba.core.caching import UserProvidedCacheLocator
from numba.extending import intrinsic

from scoring.allocator import keep_freed_memory

Function = TypeVar("Function", bound=Callable[..., Any])

CACHE_LINE = 64
_PACKAGE = Path(__file__).parent
_CONSTANT_IMPORT = re.compile(rb"^from scoring\.([\w.]+) import (?:\([^)]*|.*)\b[A-Z_]{2,}\b", re.MULTILINE)


def _cache_directory() -> str:
    # Numba notices only a change to a kernel's own file, not to the kernels that it calls or the constants it holds.
    kernels = {path: source for path in _PACKAGE.rglob("*.py") if b"@kernel" in (source := path.read_bytes())}
    modules = {name.decode() for source in kernels.values() for name in _CONSTANT_IMPORT.findall(source)}
    constants = {_PACKAGE.joinpath(*name.split(".")).with_suffix(".py") for name in modules}
    sources = (path.read_bytes() for path in sorted({*kernels, *filter(Path.exists, constants)}))
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("fraudui") / "kernels"
    return str(Path(root, hashlib.sha256(b"".join(sources)).hexdigest()[:16]))


CACHE_DIRECTORY = _cache_directory()
keep_freed_memory()


class SharedLocator(UserProvidedCacheLocator):
    """The directory is named for the source, so every copy of that source can share what is in it."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return Path(py_file).parent.name


def kernel(function: Function) -> Function:
    numba.config.CACHE_DIR = CACHE_DIRECTORY  # type: ignore[attr-defined]
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.SharedLocator,UserWideCacheLocator"  # type: ignore[attr-defined]
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def kernel_step(function: Function) -> Function:
    """Only kernels can call it, and it cannot allocate. In return it is inlined, and compiles far sooner."""
    options: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False, "forceinline": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


@intrinsic
def _prefetch(_: Any, address: Any) -> Any:
    def emit(_: Any, builder: ir.IRBuilder, __: Any, arguments: Any) -> None:
        pointer, number = ir.PointerType(), ir.IntType(32)
        hint = builder.module.declare_intrinsic(
            "llvm.prefetch", [pointer], ir.FunctionType(ir.VoidType(), [pointer, *[number] * 3])
        )
        for_reading, kept_close, of_data = number(0), number(3), number(1)
        builder.call(hint, [builder.inttoptr(arguments[0], pointer), for_reading, kept_close, of_data])

    return numba.void(numba.uint64), emit


@kernel_step
def prefetch(table: Any, first: int, rows: int) -> None:
    """Asks the processor to fetch rows that will be wanted soon. It changes no result."""
    for offset in range(0, rows * table.itemsize, CACHE_LINE):
        _prefetch(table.ctypes.data + numba.uint64(first * table.itemsize + offset))  # type: ignore[call-arg]
