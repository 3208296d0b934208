"""What a backtest found, for a terminal and as one HTML file that needs nothing else."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from django.template.loader import render_to_string
from rich.console import Console
from rich.table import Table
from rich.text import Text

from scoring.backtest import Backtest
from scoring.blend import weights_of
from scoring.clock import NEVER
from scoring.columns import to_array
from scoring.detectors import DETECTORS
from scoring.learn.evaluation import BLEND, CAUGHT, Evaluation, Figures
from scoring.words import counted, duration_in_words, money_in_words, risk_in_words

COLUMNS = (
    "",
    "Incidents caught",
    "False cases per 1,000 account-days",
    "Precision",
    "Average precision",
    "Median time to detect",
    "Loss avoided",
)
LOWER_BOUND = (
    "Precision is a lower bound: a case counts as false unless a label says otherwise, and labels are incomplete."
)
RATES = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20)
MOST_PRINTED, MOST_RISKIEST = 200, 20


@dataclass(frozen=True)
class Findings:
    result: Backtest

    @cached_property
    def evaluation(self) -> Evaluation:
        return Evaluation(self.result.outcomes, self.result.history.labels, self.result.tested_from)

    @cached_property
    def methods(self) -> dict[str, str]:
        return {BLEND: "Blend"} | {name: DETECTORS[name].label for name in weights_of(self.result.configuration)}

    def warnings(self) -> list[str]:
        result, warnings = self.result, []
        if result.unmatched_labels:
            warnings.append(f"Left out {counted(result.unmatched_labels, 'label')} with an id that no event has.")
        accounts = np.unique(to_array(result.history.labels["account_key"]))
        if strangers := int((~np.isin(accounts, to_array(result.outcomes["account_key"]))).sum()):
            warnings.append(
                f"No events for {strangers:,} of the {len(accounts):,} labelled accounts. "
                "Are the labels keyed by something else?"
            )
        if result.tested_from != NEVER and not len(self.evaluation.outcomes):
            warnings.append("Every event is from before --train-until, so there is nothing to judge.")
        elif result.tested_from != NEVER:
            warnings.append(
                result.configuration.models.facts.get(
                    "shortfall", "Nothing came before --train-until, so nothing was trained."
                )
            )
        return list(filter(None, warnings))

    def summary(self) -> str:
        figures, stream = self.figures[BLEND], self.result.history.stream
        judged = "" if self.result.tested_from == NEVER else " after training"
        events, days = counted(len(self.result.reconciled.events), stream.noun), figures.account_days
        rate = f"{1000 * figures.cases / max(days, 1):.2f} per 1,000 account-days"
        return f"{events}, {counted(days, 'account-day')}{judged}, {counted(figures.cases, 'case')} ({rate})"

    @cached_property
    def figures(self) -> dict[str, Figures]:
        names = self.methods if len(self.evaluation.incidents) else [BLEND]
        return {name: self.evaluation.at_the_cut(name) for name in names}

    def rows(self) -> list[tuple[str, ...]]:
        return [(self.methods[name], *_in_words(figures)) for name, figures in self.figures.items()]

    def incidents(self) -> list[dict[str, Any]]:
        """Those that were not caught come first."""
        listed = sorted(self.evaluation.listing().to_pylist(), key=lambda each: each["outcome"] == CAUGHT)
        return [
            each | {"peak": f"{risk_in_words(each['risk'])}, rank {each['rank']:,}" if each["rank"] else ""}
            for each in listed
        ]

    def as_text(self) -> str:
        if not len(self.evaluation.incidents):
            return "\n".join([self.summary(), *self._riskiest()])
        figures, incidents = (
            Table(*COLUMNS, box=None),
            Table("Account", "Start (UTC)", "Kind", "Outcome", "Peak", box=None),
        )
        for row in self.rows():
            figures.add_row(*map(Text, row))
        for each in self.incidents()[:MOST_PRINTED]:
            cells = (
                each["account"],
                f"{each['start']:%Y-%m-%d %H:%M}",
                each["kind"] or "",
                each["outcome"],
                each["peak"],
            )
            incidents.add_row(*(Text(_printable(cell)) for cell in cells))
        more = len(self.evaluation.incidents) - MOST_PRINTED
        console = Console(width=160, color_system=None, markup=False, highlight=False)
        with console.capture() as text:
            console.print(self.summary(), "", figures, LOWER_BOUND, "", incidents, sep="\n")
        return "\n".join(map(str.rstrip, text.get().splitlines())) + (
            f"\nThe report lists {more:,} more." if more > 0 else ""
        )

    def _riskiest(self) -> list[str]:
        events = self.result.events.filter(self.result.events["queued"])
        accounts = events.group_by("account").aggregate([("risk", "max"), ("time", "min")])
        return [
            f"  {risk_in_words(each['risk_max']):12} {each['time_min']:%Y-%m-%d %H:%M} UTC  "
            + _printable(each["account"])
            for each in accounts.sort_by([("risk_max", "descending")])[:MOST_RISKIEST].to_pylist()
        ]

    def as_html(self) -> str:
        context = {"findings": self, "columns": COLUMNS, "lower_bound": LOWER_BOUND, "plots": self._plots()}
        return render_to_string("reports/backtest.html", context)

    def _plots(self) -> list[str]:
        # Imported late, so that a backtest without a report starts sooner.
        import plotly.graph_objects as go

        evaluation = self.evaluation
        days, counts = np.unique(evaluation.case_days(), return_counts=True)
        plots = [(go.Figure(go.Bar(x=days.astype("datetime64[D]"), y=counts)), "Day (UTC)", "Cases opened on accounts")]
        if self.figures[BLEND].incidents:
            recall = go.Figure(layout={"xaxis_type": "log", "xaxis_tickvals": RATES, "yaxis_tickformat": ".0%"})
            for name, label in self.methods.items():
                caught = [evaluation.recall_at(rate, name) for rate in RATES]
                recall.add_scatter(x=RATES, y=caught, name=label, line_width=4 if name == BLEND else 1.5)
            plots.insert(0, (recall, COLUMNS[2], COLUMNS[1]))
        return [
            figure.update_layout(
                template="simple_white", xaxis_title=x, yaxis_title=y, height=380, margin_t=20
            ).to_html(full_html=False, include_plotlyjs=place == 0, config={"displayModeBar": False})
            for place, (figure, x, y) in enumerate(plots)
        ]


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))


def _in_words(figures: Figures) -> tuple[str, ...]:
    return (
        "-" if figures.recall is None else f"{figures.recall:.0%} ({figures.caught:,} of {figures.incidents:,})",
        f"{figures.false_rate:.2f}",
        "-" if figures.precision is None else f"{figures.precision:.0%}",
        "-" if figures.average_precision is None else f"{figures.average_precision:.3f}",
        "-" if figures.median_delay is None else duration_in_words(figures.median_delay),
        ", ".join(money_in_words(loss, currency) for currency, loss in figures.loss_avoided.items()) or "-",
    )
