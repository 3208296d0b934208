from argparse import ArgumentParser
from typing import Any

from fraudui.stack.address import Address
from fraudui.stack.command import DatabaseCommand
from fraudui.stack.options import add_address, add_processes
from fraudui.stack.webserver import WebServer


class Command(DatabaseCommand):
    help = "Run only the web server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address(parser)
        add_processes(parser)

    def handle(self, *, host: str, port: int, processes: int, **_: Any) -> None:
        address = Address(host, port)
        address.check_free()
        WebServer(address, processes).run()
