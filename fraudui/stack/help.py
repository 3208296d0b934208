"""The list of commands. Django's own would bury ours among its developer tools."""

import textwrap

import django
from django.core.management import get_commands, load_command_class

WIDTH = 100
NAME_WIDTH = 14


def list_of_commands() -> str:
    django.setup()
    ours = {name: app for name, app in sorted(get_commands().items()) if app.startswith("fraudui.")}
    lines = [
        textwrap.fill(
            load_command_class(app, name).help,
            WIDTH,
            initial_indent=f"  {name} ".ljust(NAME_WIDTH),
            subsequent_indent=" " * NAME_WIDTH,
        )
        for name, app in ours.items()
    ]
    return "\n".join(
        ["Usage: fraudui COMMAND ...", "", *lines, "", "fraudui COMMAND --help gives a command's options."]
    )
