"""Command-line options that several commands share."""

import os
from argparse import ArgumentParser


def add_address(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=port, default=8000, help="default: %(default)s")


def add_processes(parser: ArgumentParser) -> None:
    # One a core, but capped: each holds the scoring engine in memory, and database connections.
    default = max(2, min(os.cpu_count() or 2, 8))
    parser.add_argument("--processes", type=positive, default=default, help="default: %(default)s")


def port(text: str) -> int:
    if not 0 < int(text) < 2**16:
        raise ValueError(text)
    return int(text)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
