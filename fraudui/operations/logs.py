"""Log lines without secrets or customer data.

An error's message quotes the value at fault, and a request's path can name an account. So a log keeps where a failure
happened and of what kind it was, and nothing that came from outside.
"""

import copy
import logging
import os
import re
import traceback

from django.conf import settings

from scoring.stored import OtherFormat

# What gunicorn says after these is the request itself.
GUNICORN_PREAMBLE = re.compile(r"Invalid request from ip=[\w.:]*?(?=: )|Error handling request")
# These name one of our own modules, attributes or formats, never a value.
PLAIN_ERRORS = (ImportError, NameError, AttributeError, OtherFormat)


class Formatter(logging.Formatter):
    def __init__(self, *args: str | None) -> None:
        super().__init__(args[0])
        # Gunicorn writes through a handler of its own, which no setting of Django's reaches.
        logging.getLogger("gunicorn.error").addFilter(make_discreet)

    def format(self, record: logging.LogRecord) -> str:
        make_discreet(record := copy.copy(record))
        return super().format(record)


def make_discreet(record: logging.LogRecord) -> bool:
    if not settings.LOG_ERROR_MESSAGES:
        error = record.exc_info[1] if record.exc_info else None
        record.msg, record.args = _message(record, error), None
        record.exc_info, record.exc_text = None, _trace(error) if error else None
    return True


def _message(record: logging.LogRecord, error: BaseException | None) -> str:
    message = record.getMessage()
    if record.name == "django.security.DisallowedHost":
        return "A request named a host that is neither in FRAUDUI_URL nor in FRAUDUI_ALLOWED_HOSTS."
    if request := getattr(record, "request", None):
        match = getattr(request, "resolver_match", None)
        route = f"/{match.route}" if match else "a request"
        return f"{getattr(record, 'status_code', '')} for {getattr(request, 'method', '')} {route}"
    if record.name.startswith("gunicorn") and (preamble := GUNICORN_PREAMBLE.match(message)):
        return preamble[0]
    if record.name.startswith("celery") and error and isinstance(task := getattr(record, "data", None), dict):
        return f"Task {task.get('name')} failed"
    for argument in (*(record.args or ()), error):
        if isinstance(argument, BaseException) and str(argument):
            message = message.replace(repr(argument), _summary(argument)).replace(str(argument), _summary(argument))
    return message


def _trace(error: BaseException) -> str:
    from fraudui.stack.outage import is_outage

    if is_outage(error):
        return _summary(error)  # every request fails alike, and the place does not matter
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link and link not in chain:
        chain.append(link)
        link = link.__cause__ or (None if link.__suppress_context__ else link.__context__)
    parts = ("".join(traceback.format_tb(each.__traceback__)) + _summary(each) for each in reversed(chain))
    return "Traceback (most recent call last):\n" + "\nwhich led to:\n".join(parts)


def _summary(error: BaseException) -> str:
    from fraudui.stack.outage import database_error, is_outage

    detail = ""
    if cause := database_error(error):
        names = (cause.sqlstate, cause.diag.table_name, cause.diag.column_name, cause.diag.constraint_name)
        detail = str(cause).partition("\n")[0] if is_outage(cause) else " ".join(filter(None, names))
    elif isinstance(error, OSError) and isinstance(error.errno, int):
        detail = os.strerror(error.errno)
    elif isinstance(error, PLAIN_ERRORS):
        detail = str(error)
    return f"{type(error).__name__}: {detail}" if detail else type(error).__name__
