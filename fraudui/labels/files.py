import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from django.core.management import CommandError


def write_output(path: Path | None, chunks: Iterable[bytes]) -> None:
    """A command's result, to the file or else to standard output."""
    try:
        if path:
            write_whole(path, chunks)
        else:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. The command line ends quietly on that.
        raise
    except OSError as error:
        raise CommandError(f"Cannot write {path or 'the output'}: {error.strerror}.") from error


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
