from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rest_framework import status
from rest_framework.exceptions import APIException, ParseError

from scoring.reading import ReadError, TooLarge


class OverLimit(APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE


class Conflict(APIException):
    status_code = status.HTTP_409_CONFLICT


@contextmanager
def api_errors(parameters: Iterable[str] = ()) -> Iterator[None]:
    """Messages name a command's options. Those that the caller can give as `parameters` are pointed out."""
    try:
        yield
    except ReadError as error:
        named = [f"{name}=…" for name in parameters if f"--{name.replace('_', '-')}" in str(error)]
        hint = f" In the API, add ?{'&'.join(named)} to the address." if named else ""
        raise (OverLimit if isinstance(error, TooLarge) else ParseError)(f"{error}{hint}") from None
