from scoring.streams.calls import CALLS
from scoring.streams.declaration import TIMESTAMP, Condition, Field, Kind, Metric, Span, Stream
from scoring.streams.logins import LOGINS
from scoring.streams.payments import PAYMENTS

STREAMS = {stream.name: stream for stream in (CALLS, LOGINS, PAYMENTS)}

__all__ = [
    "CALLS",
    "LOGINS",
    "PAYMENTS",
    "STREAMS",
    "TIMESTAMP",
    "Condition",
    "Field",
    "Kind",
    "Metric",
    "Span",
    "Stream",
]
