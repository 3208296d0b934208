"""The program that `examination` runs. Arguments: the stream and the part."""

import logging
import sys

import django
import numba

MOST_STEPS = 10
"""One that goes well proves little: the next batch may be another copy of what crashed."""
logger = logging.getLogger(__name__)


def main(stream: str, part: str) -> None:
    django.setup()
    from fraudui.pipeline.failures.crashes import outlive
    from fraudui.pipeline.failures.steps import step_past_failure
    from fraudui.pipeline.locks import keep
    from scoring.streams import STREAMS

    def steps() -> None:
        try:
            keep(stream, int(part))  # the session of the last process to die may not have ended yet
            for _ in range(MOST_STEPS):
                if not step_past_failure(STREAMS[stream], int(part)):
                    break
        except Exception:
            logger.exception("An examination of %s failed.", stream)  # unlike Python's own report, this quotes nothing

    numba.njit(lambda: None)()  # loads Numba's tables once, and not in each fork
    sys.exit(outlive(steps))


if __name__ == "__main__":
    main(*sys.argv[1:])
