from collections.abc import Iterator
from contextlib import contextmanager

from rest_framework import status
from rest_framework.exceptions import APIException, ParseError

from scoring.reading import ReadError, TooLarge


class OverLimit(APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE


class Conflict(APIException):
    status_code = status.HTTP_409_CONFLICT


@contextmanager
def api_errors() -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise (OverLimit if isinstance(error, TooLarge) else ParseError)(str(error)) from None
