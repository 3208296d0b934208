"""Asks the Asterisk on this machine for its calls in progress."""

import subprocess

from scoring.reading import ReadError

COMMAND = ("asterisk", "-rx", "core show channels concise")
PATIENCE = 10


def list_channels() -> bytes:
    try:
        answer = subprocess.run(COMMAND, capture_output=True, stdin=subprocess.DEVNULL, timeout=PATIENCE)
    except OSError as error:
        raise ReadError(f"Cannot run asterisk: {error.strerror}. Is its folder on the PATH?") from None
    except subprocess.TimeoutExpired:
        raise ReadError(f"Asterisk did not list its channels within {PATIENCE} seconds.") from None
    if answer.returncode:
        cause = (answer.stderr or answer.stdout).decode(errors="replace").strip().partition("\n")[0]
        raise ReadError(f"Asterisk did not list its channels: {cause}")
    # The console may add lines of its own, such as "Asterisk ending (0)."
    return b"".join(line for line in answer.stdout.splitlines(keepends=True) if b"!" in line)
