"""The `fraudui` command: Django's management commands, with quiet endings."""

import os
import signal
import sys
from contextlib import nullcontext
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line

from fraudui.stack import places
from fraudui.stack.help import list_of_commands
from fraudui.stack.signals import Terminated, unwind_on_signals

# Django's own commands cannot derive from DatabaseCommand, so the database is started for them here.
DJANGO_DATABASE_COMMANDS = {"changepassword", "clearsessions", "dbshell", "migrate", "shell", "showmigrations"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fraudui.settings")
    unwind_on_signals()
    try:
        _run(sys.argv[1:])
        sys.stdout.flush()
    except (CommandError, ImproperlyConfigured) as error:
        sys.exit(str(error))
    except Terminated:
        sys.exit(128 + signal.SIGTERM)
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        # Python flushes stdout once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)


def _run(arguments: list[str]) -> None:
    command = arguments[0] if arguments else None
    if command == "demo":
        _use_demo_home()
    # Django would put off a complaint about the settings, and report an unknown command instead.
    import_module(os.environ["DJANGO_SETTINGS_MODULE"])
    from fraudui.stack.embedded import embedded_services

    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(list_of_commands())
        return
    with embedded_services() if command in DJANGO_DATABASE_COMMANDS else nullcontext():
        execute_from_command_line(["fraudui", *arguments])


def _use_demo_home() -> None:
    """Simulated traffic must never reach a real database or broker."""
    os.environ["FRAUDUI_HOME"] = str(places.home() / "demo")
    os.environ.pop("DATABASE_URL", None)
    os.environ.pop("BROKER_URL", None)
