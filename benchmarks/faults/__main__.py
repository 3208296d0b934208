import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path

import benchmarks.faults
from benchmarks.faults.trial import trial


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.faults", description=benchmarks.faults.__doc__)
    parser.add_argument("--faults", type=int, default=200, help="default: %(default)s")
    parser.add_argument("--accounts", type=int, default=60, help="in each stream (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    options, folder, began = parser.parse_args(), Path(tempfile.mkdtemp(prefix="fraudui-faults-")), time.monotonic()
    print(f"Homes and logs are in {folder}, and stay there if a check fails.", file=sys.stderr)

    result = trial(folder, **vars(options))
    print(f"{options.faults} faults in {time.monotonic() - began:.0f} s, seed {options.seed}")
    sizes = {name: rows.total() for name, rows in result.disturbed.tables.items()}
    for name, count in (result.disturbed.figures | sizes).items():
        print(f"{count:>10,}  {name}")
    if result.problems:
        sys.exit("\n".join(result.problems))
    print("Nothing was lost or counted twice, and all equals the undisturbed run.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
