"""The address that the web server listens on."""

import errno
import socket
from dataclasses import dataclass

import psutil
from django.core.management import CommandError

LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    def __str__(self) -> str:
        return f"{_bracketed(self.host)}:{self.port}"

    @property
    def local(self) -> "Address":
        """Where a client on this machine connects."""
        return Address(LOOPBACK_OF_WILDCARD.get(self.host, self.host), self.port)

    def host_names(self) -> list[str]:
        """What a browser may call this server."""
        if self.host not in LOOPBACK_OF_WILDCARD:
            return [_bracketed(self.host)]
        interfaces = [entry for entries in psutil.net_if_addrs().values() for entry in entries]
        own = [entry.address for entry in interfaces if entry.family in (socket.AF_INET, socket.AF_INET6)]
        return [socket.gethostname(), *map(_bracketed, own)]

    def check_free(self) -> None:
        try:
            with socket.socket(socket.AF_INET6 if ":" in self.host else socket.AF_INET) as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind((self.host, self.port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise CommandError(f"Port {self.port} is in use. Choose another with --port.") from error
            raise CommandError(f"Cannot listen on {self}: {error.strerror}. Check --host and --port.") from error

    def answers(self) -> bool:
        try:
            socket.create_connection((self.local.host, self.port), timeout=1).close()
        except OSError:
            return False
        return True


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
