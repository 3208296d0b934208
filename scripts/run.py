"""What ./run does: brings .venv up to date with the lock, then runs a command in it. Standard library only."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
USAGE = """\
./run demo                     load simulated traffic and serve it
./run test [ARG...]            run the linter, the type checker and the tests; with arguments, only pytest
./run benchmark NAME [ARG...]  run a module of benchmarks/, such as speed
./run lock [ARG...]            refresh requirements/ after a change to pyproject.toml; --upgrade takes newer versions
./run COMMAND ...              any fraudui command; ./run help lists them"""


def main(arguments: list[str]) -> None:
    keep_bytecode()
    match arguments:
        case []:
            print(USAGE)
        case ["test", *rest]:
            set_up("test")
            test(rest)
        case ["benchmark", name, *rest]:
            set_up("benchmark")
            os.chdir(ROOT)
            os.execv(PYTHON, [str(PYTHON), "-m", f"benchmarks.{name}", *rest])
        case ["lock", *rest]:
            set_up("test")
            lock(rest)
        case _:
            set_up("run")
            # -P: the caller's directory is kept for relative paths, but nothing is imported from it.
            os.execv(PYTHON, [str(PYTHON), "-P", "-m", "fraudui", *arguments])


def keep_bytecode() -> None:
    """Packages are installed uncompiled. If Python may not write beside the source, each start would compile them."""
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(VENV / "bytecode"))


def test(pytest_arguments: list[str]) -> None:
    if pytest_arguments:
        sys.exit(subprocess.call([PYTHON, "-m", "pytest", *pytest_arguments]))
    steps = [
        "python -m ruff check .",
        "python -m ruff format --check .",
        "python -m mypy",
        "lint-imports",
        "python -m tests.support.chromium",
        "python -m fraudui compile",
        "python -m pytest --numprocesses=2 --dist=loadfile --durations=20",
    ]
    failed = []
    for step in steps:
        print(f"== {step}", file=sys.stderr)
        program, *arguments = step.split()
        if subprocess.call([VENV / "bin" / program, *arguments], cwd=ROOT):
            failed.append(step)
    sys.exit(f"Failed: {'; '.join(failed)}" if failed else 0)


def lock(options: list[str]) -> None:
    command = [PYTHON, "-m", "uv", "pip", "compile", "pyproject.toml", "--quiet", "--no-annotate"]
    command += ["--universal", "--python-version=3.11", "--custom-compile-command=./run lock", *options]
    run(*command, "--extra=test", "--output-file=requirements/test.txt")
    command.append("--constraints=requirements/test.txt")
    run(*command, "--output-file=requirements/run.txt")
    run(*command, "--extra=benchmark", "--output-file=requirements/benchmark.txt")


def set_up(purpose: str) -> None:
    requirements = ROOT / "requirements" / f"{purpose}.txt"
    # The checkout's path counts too, since the environment points back to it.
    wanted = hashlib.sha256(bytes(ROOT) + requirements.read_bytes()).hexdigest()
    stamp = VENV / f"installed-{purpose}"
    with Path(__file__).open() as this_file:
        fcntl.flock(this_file, fcntl.LOCK_EX)  # two runs may start at once
        if not PYTHON.exists():
            venv.create(VENV, clear=True, symlinks=True)
        if stamp.exists() and stamp.read_text() == wanted:
            return
        print("Installing Python packages (once)...", file=sys.stderr)
        run(*installer(), "--quiet", "--no-deps", "--requirement", requirements, "--editable", ROOT)
        stamp.write_text(wanted)


def installer() -> list[str | Path]:
    """pip where possible, since it follows the machine's mirror settings. Debian ships Python without it."""
    # Compiling everything now would double the wait; Python compiles what it imports.
    install = ["install", "--no-compile", "--disable-pip-version-check", "--quiet"]
    if works(PYTHON, "-m", "pip", "--version") or (find_spec("ensurepip") and works(PYTHON, "-m", "ensurepip")):
        return [PYTHON, "-m", "pip", *install]
    if works(sys.executable, "-m", "pip", "--python", PYTHON, "--version"):
        return [sys.executable, "-m", "pip", "--python", PYTHON, *install]
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--python", PYTHON]
    sys.exit("This Python has no pip. Install it (Debian and Ubuntu: apt install python3-venv) and run this again.")


def works(*command: str | Path) -> bool:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0


def run(*command: str | Path) -> None:
    """Leaves stdin and stdout to the command that the caller asked for."""
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("Set-up failed; the cause is above.")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
