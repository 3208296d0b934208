"""With this folder on PYTHONPATH, a process dies by the signal that a notice from the database names."""

import os
import resource
import signal

import psycopg

connect = psycopg.connect


def obey(notice):
    if notice.message_primary.startswith("SIG"):
        os.kill(os.getpid(), getattr(signal, notice.message_primary))


def connect_obediently(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.add_notice_handler(obey)
    return connection


psycopg.connect = connect_obediently
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
