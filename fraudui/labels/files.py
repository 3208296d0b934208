import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """What was at `path` stays until all of the new file is on disk. A new file is readable only by its owner."""
    if path.exists() and not path.is_file():
        # A pipe or a device has nothing to lose, and must not be replaced.
        with path.open("wb") as file:
            file.writelines(chunks)
        return

    path = path.resolve()
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".fraudui-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(descriptor)
        if path.exists():
            shutil.copymode(path, draft)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
