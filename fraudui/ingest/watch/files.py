"""Which files a watch looks at."""

import os
import re
from contextlib import suppress
from pathlib import Path

_UNFINISHED = re.compile(r"^[.~]|(?:~|\.(?:tmp|temp|part|partial|filepart|crdownload|swp|lock))$", re.IGNORECASE)
# Master.csv.1, Master.csv.2.gz, Master.csv-20260131, Master.csv.2026-01-31-00-00-00
_ROTATED = re.compile(r"(?P<name>.+\.[A-Za-z]+|[A-Za-z]+)[.-]\d[\d_-]*(?:\.gz)?")


def before_rotation(path: Path) -> Path:
    rotated = _ROTATED.fullmatch(path.name)
    return path.with_name(rotated["name"]) if rotated else path


def files_of(root: Path) -> list[tuple[Path, os.stat_result]]:
    """A folder's files, or one file with its rotations. The least recently written come first."""
    if root.is_dir():
        paths = [path for path in root.rglob("*") if not any(map(_UNFINISHED.search, path.relative_to(root).parts))]
    else:
        paths = [path for path in root.parent.iterdir() if root in (path, before_rotation(path))]
    found = []
    for path in paths:
        with suppress(FileNotFoundError):
            if path.is_file():
                found.append((path, path.stat()))
    return sorted(found, key=lambda file: (file[1].st_mtime_ns, file[0]))
