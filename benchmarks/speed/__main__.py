"""Times the product beside its peers, and prints the table of docs/performance.md."""

import argparse
import os
import shutil
import signal
import sys
import tempfile
import time
import traceback
from importlib import import_module
from pathlib import Path

import django

from benchmarks.speed.table import HEADER, Row, hardware

# In this order, since `imports` and `stages` need the large database before `pages` doubles it.
PARTS = (
    *("engine", "imports", "stages", "feeds", "formats", "disk"),
    *("small", "pages", "latency", "memory", "shapes", "hosts"),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run benchmark speed", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--scale", type=float, default=1.0, help="a factor on every size; the targets are for 1")
    parser.add_argument("--keep", type=Path, metavar="DIRECTORY", help="keep preloads and logs here, and reuse them")
    options = parser.parse_args()
    if not 0 < options.scale <= 10:
        parser.error("--scale must be above 0 and at most 10.")

    directory = options.keep.resolve() if options.keep else Path(tempfile.mkdtemp(prefix="fraudui-speed-"))
    directory.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        failed = run([part for part in PARTS if part in options.parts], options.scale, directory)
    finally:
        if not options.keep:
            shutil.rmtree(directory)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


def run(parts: list[str], scale: float, directory: Path) -> list[str]:
    """Gives the parts that failed. The others still run."""
    _use_own_home(directory / "servers")
    from benchmarks.speed.bench import Bench

    failed, began = [], time.monotonic()
    print(f"{hardware()}; scale {scale:g}.\n\n{HEADER}", flush=True)
    with Bench(scale, directory) as bench:
        for part in parts:
            print(f"[{time.monotonic() - began:.0f} s] {part}", file=sys.stderr)
            try:
                for row in import_module(f"benchmarks.speed.parts.{part}").rows(bench):
                    print(row, flush=True)
                    if row.is_fault:
                        failed.append(part)
            except Exception:
                traceback.print_exc()
                print(Row(part, "failed"), flush=True)
                failed.append(part)
        print("", *(f"- {note}" for note in bench.notes), sep="\n")
    print(f"- The run took {(time.monotonic() - began) / 60:.0f} minutes.")
    return failed


def _use_own_home(home: Path) -> None:
    """Whatever the caller has configured, no real install is touched."""
    machine = {"FRAUDUI_CACHE", "FRAUDUI_SERVERS", "FRAUDUI_SERVICE_USER", "FRAUDUI_CONDA_CHANNEL"}
    for name in list(os.environ):
        if name in ("DATABASE_URL", "BROKER_URL") or (name.startswith("FRAUDUI_") and name not in machine):
            del os.environ[name]
    os.environ.update(
        DJANGO_SETTINGS_MODULE="fraudui.settings",
        FRAUDUI_HOME=str(home),
        FRAUDUI_SECRET_KEY=os.urandom(32).hex(),
        FRAUDUI_REGION="US",
        FRAUDUI_TIMEZONE="UTC",
    )
    django.setup()


if __name__ == "__main__":
    main()
