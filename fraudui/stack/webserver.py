"""Gunicorn, configured in code."""

import gc

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from gunicorn.app.base import BaseApplication

from fraudui.stack.address import Address


class WebServer(BaseApplication):
    def __init__(self, address: Address, processes: int) -> None:
        self.address = address
        self.processes = processes
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": str(self.address),
            "workers": self.processes,
            # Threads, so that a long upload or a browser's idle connection does not take a whole process.
            "worker_class": "gthread",
            "threads": 4,
            "timeout": 600,
            "graceful_timeout": 5,
            "preload_app": True,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        from fraudui.stack.preloading import preload
        from fraudui.wsgi import application

        settings.ALLOWED_HOSTS += self.address.host_names()
        preload()
        connections.close_all()  # a connection cannot be shared with forks
        # A full collection would walk all that was imported, which adds over 100 ms to whichever page sets it off.
        gc.collect()
        gc.freeze()
        return application
