"""The embedded broker. It keeps nothing on disk, since its messages only wake workers."""

import socket

from django.conf import settings

from fraudui.stack import binaries, places
from fraudui.stack.server import Server


class Valkey(Server):
    def __init__(self) -> None:
        super().__init__("valkey")

    def launch(self) -> None:
        address = settings.HOME / places.VALKEY_SOCKET
        # Bound by its name alone, the socket fits in an address however long the home's path is.
        options = ["--port", "0", "--unixsocket", address.name, "--unixsocketperm", "700", "--save", ""]
        with self.open_log() as log:
            self.start([binaries.valkey(), *options], cwd=address.parent, stdout=log, stderr=log)

    def answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as client:
            return client.connect_ex(str(places.socket_home(settings.HOME) / places.VALKEY_SOCKET)) == 0
