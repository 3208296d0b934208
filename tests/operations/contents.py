"""All that a database holds, found through its catalogue, so that no table can be forgotten."""

from contextlib import contextmanager
from subprocess import PIPE

import psycopg
from psycopg import sql

from fraudui.stack import places
from fraudui.store.payloads import unpack

TABLES = """SELECT relname FROM pg_class
            WHERE relkind IN ('r', 'p') AND NOT relispartition AND relnamespace = 'public'::regnamespace"""
STRUCTURE = """
    SELECT concat_ws(' ', relname, relkind, reloptions, pg_get_expr(relpartbound, oid))
    FROM pg_class WHERE relnamespace = 'public'::regnamespace
    UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
    UNION SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal
    UNION SELECT concat_ws(' ', sequencename, last_value) FROM pg_sequences"""
PACKED = (b"\xff\xff\xff\xff", b"PAR1")


@contextmanager
def database_of(installation):
    """The embedded server runs for as long as some command does."""
    with installation.start("shell", "-v0", "-c", "print(flush=True); input()", stdin=PIPE, stdout=PIPE) as shell:
        shell.stdout.readline()
        yield places.database_url(installation.home)
        shell.communicate("\n")


def tables(url):
    with psycopg.connect(url) as database:
        return {
            name: sorted(database.execute(sql.SQL("SELECT * FROM {}").format(sql.Identifier(name))), key=repr)
            for (name,) in database.execute(TABLES).fetchall()
        }


def structure(url):
    with psycopg.connect(url) as database:
        return {line for (line,) in database.execute(STRUCTURE)}


def tables_holding(url, text):
    """Looks inside compressed values too."""
    return {name for name, rows in tables(url).items() if any(text in _shown(cell) for row in rows for cell in row)}


def _shown(cell):
    if isinstance(cell, bytes) and cell.startswith(PACKED):
        return f"{cell} {unpack(cell).to_pydict()}"
    return str(cell)
