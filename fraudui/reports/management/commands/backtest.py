from argparse import ArgumentParser
from io import BytesIO
from pathlib import Path
from typing import Any

import pyarrow as pa
from django.conf import settings
from django.core.management import BaseCommand, CommandError

from fraudui.ingest.console import plain_errors, say
from fraudui.ingest.intake import naming
from fraudui.ingest.offline import read_one_stream
from fraudui.ingest.options import add_accounts_argument, add_reading_arguments
from fraudui.labels.files import write_output
from fraudui.reports.backtests import Findings
from scoring.backtest import backtest
from scoring.csv_output import write_csv
from scoring.population import Population
from scoring.read import read_labels, read_moment
from scoring.reconcile import identify

USUAL_REPORT = Path("backtest-report.html")


class Command(BaseCommand):
    help = "Scores files in memory, as an import into an empty install would, and judges that. Needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("files", nargs="+", type=Path, metavar="FILE")
        add("--labels", type=Path, metavar="FILE", help="known incidents: label, then id or account, start and end")
        add("--train-until", metavar="TIME", help="train on what was known before then, and judge what came after")
        add("--scores", type=Path, metavar="OUT.csv", help="write each event's risk here")
        add("--report", type=Path, metavar="OUT.html", help=f"the report with plots; with labels, {USUAL_REPORT}")
        add_accounts_argument(parser)
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        given = {path.resolve() for path in (*options["files"], options["labels"], options["accounts"]) if path}
        report = options["report"] or (options["labels"] and USUAL_REPORT)
        for path in filter(None, (options["scores"], report)):
            if path.resolve() in given:
                raise CommandError(f"{path} is one of the files to read. Name another to write to.")
        with plain_errors():
            intake, stream, files = read_one_stream(options["files"], options)
            records = pa.concat_tables(identify(stream, each.records, intake.reading.namespace) for each in files)
            reading, labels, train_until = intake.with_defaults, None, None
            if options["labels"]:
                with naming(options["labels"].name):
                    labels = pa.concat_tables(read_labels(raw, reading) for raw in intake.load_path(options["labels"]))
            if options["train_until"]:
                train_until = read_moment("--train-until", options["train_until"], reading)
        result = backtest(stream, records, labels, train_until, population=Population(stream, settings.TIME_ZONE))
        if options["scores"]:
            write_csv(result.events, scores := BytesIO())
            write_output(options["scores"], [scores.getvalue()])
        findings = Findings(result)
        for warning in findings.warnings():
            say(warning)
        self.stdout.write(findings.as_text())
        if report:
            write_output(report, [findings.as_html().encode()])
            say(f"Wrote {report}.")
