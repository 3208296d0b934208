"""What the first requests of each web process would otherwise wait for, while holding up its other threads."""

from importlib import import_module

import pyarrow as pa
import pycountry
from django.conf import settings
from django.template.loader import get_template
from django.urls import get_resolver

from scoring.hashing import hash_column


def preload() -> None:
    """Before forking, so that the processes also share the memory."""
    for name in ("phonenumbers", "kombu.transport.redis", "celery.app.amqp", "fraudui.celery"):
        import_module(name)
    _ = get_resolver().reverse_dict  # imports every view, and compiles every route
    len(pycountry.countries)
    hash_column(pa.array([""]))  # Numba takes a second over its first kernel, and a search needs this one
    templates = settings.PACKAGE / "templates"
    for path in templates.rglob("*.html"):
        get_template(path.relative_to(templates).as_posix())
