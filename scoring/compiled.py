"""How kernels are compiled and cached."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])


def _cache_directory() -> str:
    # Numba notices only a change to a kernel's own file, not to the files of the kernels that it calls.
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    digest = hashlib.sha256(b"".join(source for source in sources if b"@kernel" in source)).hexdigest()
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("fraudui") / "kernels"
    return str(Path(root, digest[:16]))


CACHE_DIRECTORY = _cache_directory()


def kernel(function: Function) -> Function:
    numba.config.CACHE_DIR = CACHE_DIRECTORY  # type: ignore[attr-defined]
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
