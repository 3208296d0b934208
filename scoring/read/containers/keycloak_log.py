"""Keycloak's text log, as one column of lines. Its commas would make it pass for CSV."""

import re

import numpy as np
import pyarrow as pa

from scoring.read.containers import rows
from scoring.read.containers.text import HEAD, split_lines

# A server's start-up messages can fill pages before the first event.
_SEARCHED = 16 * HEAD
_EVENT = re.compile(rb'type="?[A-Z_]+"?, realmId=')
_SERVER_LINE = re.compile(rb"^[^\n,;\"]*(?:,\d{3})?[^\n,;\"]* \[(?:org\.keycloak|io\.quarkus)[\w.]*\]", re.MULTILINE)


def recognises(text: bytes) -> bool:
    head = text[:_SEARCHED]
    if b"[org.keycloak" in head or b"[io.quarkus" in head:
        return bool(_SERVER_LINE.search(head))
    # With no logger's name to go by, an event further down may be a cell of some table.
    return b"realmId=" in head and bool(_EVENT.search(head.lstrip().partition(b"\n")[0]))


def read(text: bytes) -> pa.Table:
    lines = split_lines(text)
    return rows.build({"message": lines}, np.arange(1, len(lines) + 1))
