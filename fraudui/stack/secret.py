import os
import secrets
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from fraudui.stack.places import make_private


class StoredSecret:
    """A key kept in a private file. It is made on first use, so a command that signs nothing leaves no trace."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __str__(self) -> str:
        return self._value

    @cached_property
    def _value(self) -> str:
        if not self.path.exists():
            self._create()
        return self.path.read_text().strip()

    def _create(self) -> None:
        with tempfile.NamedTemporaryFile("w", dir=make_private(self.path.parent)) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            # A link appears whole and never replaces, so of several first users all read the same key.
            with suppress(FileExistsError):
                self.path.hardlink_to(draft.name)
