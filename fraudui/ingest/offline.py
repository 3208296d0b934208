"""For commands that read files without a database."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from fraudui.ingest.console import report_reading, say
from fraudui.ingest.intake import Intake
from fraudui.ingest.options import intake_from
from scoring.reading import Parsed
from scoring.streams import Stream


def read_one_stream(paths: list[Path], options: Mapping[str, Any]) -> tuple[Intake, Stream, list[Parsed]]:
    intake = intake_from(options)
    files = intake.read_paths(paths, timezone.now())
    for raw, parsed in files:
        report_reading(raw, parsed)
        if parsed.skipped:
            say(f"{raw.name}: {parsed.skipped:,} of {len(raw.rows):,} rows skipped: they are not {parsed.stream.name}")
    streams = {parsed.stream.name: parsed.stream for _, parsed in files}
    if len(streams) != 1:
        raise CommandError(f"These files hold {' and '.join(streams) or 'nothing'}. Give one stream at a time.")
    return intake, streams.popitem()[1], [parsed for _, parsed in files]
