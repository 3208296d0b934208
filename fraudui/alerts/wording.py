"""Alerts as people read them."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime

from django.utils import timezone

from fraudui.alerts.models import Delivery, Target
from fraudui.alerts.outbox import contents, link
from scoring.words import risk_in_words

MOST_LISTED = 15

# Each type's name, and its sentence. A sentence holds nothing that a stranger wrote.
TYPES = {
    "case.opened": ("Case opened", "Case {case_id} opened"),
    "case.sustained": ("High risk sustained", "Case {case_id} is still scoring high after {minutes} min"),
    "case.decided": ("Verdict given", "Case {case_id} was closed as {verdict}"),
    "case.reversed": ("Verdict reversed", "The verdict on case {case_id} was reversed; it is now {verdict}"),
    "case.reopened": ("Case reopened", "Case {case_id} was reopened: the abuse went on"),
    "case.withdrawn": ("Case withdrawn", "Case {case_id} was withdrawn"),
    "source.quiet": ("Source quiet", "Source {source} has been quiet since {since}"),
    "source.columns": ("Columns changed", "Source {source} changed its columns, or sent what cannot be read"),
    "source.rejects": ("Rejects spike", "{rejected:,} of {rows:,} recent rows from {source} were set aside"),
    "scoring.stalled": ("Scoring stalled", "Records of {stream} have waited to be scored since {since}"),
    "scoring.failed": ("Scoring failed", "Scoring of {stream} failed on {what}, set aside since {since}"),
    "problem.resolved": ("Problem over", "No longer a problem: {was} ({where})"),
    "test": ("Test", "This is a test. Alerts reach you"),
}


def type_in_words(alert_type: str) -> str:
    return TYPES[alert_type][0]


def message(target: Target, deliveries: list[Delivery], quote: Callable[[str], str]) -> tuple[str, str]:
    """The title and the body. `quote` makes customer data harmless."""
    if len(deliveries) == 1:
        return f"fraudui: {_sentence(deliveries[0])}", _paragraph(target, deliveries[0], quote)
    listed = sorted(sorted(deliveries, key=_urgency, reverse=True)[:MOST_LISTED], key=lambda each: each.pk)
    counts = Counter(type_in_words(each.type) for each in deliveries)
    parts = ["\n".join(f"{name}: {count:,}" for name, count in counts.most_common())]
    parts += [_paragraph(target, each, quote) for each in listed]
    if left_out := len(deliveries) - len(listed):
        parts.append(f"Those were the most urgent. {left_out:,} more are in the log:\n{link('alerts:index')}")
    return f"fraudui: {len(deliveries):,} alerts", "\n\n".join(parts)


def _urgency(delivery: Delivery) -> tuple[float, int]:
    """A problem outranks every case. Among a case's alerts the last word wins."""
    return (delivery.data or {}).get("risk", 100), delivery.pk


def _sentence(delivery: Delivery) -> str:
    data = dict(delivery.data or {})
    if "since" in data:
        data["since"] = f"{timezone.localtime(datetime.fromisoformat(data['since'])):%Y-%m-%d %H:%M %Z}"
    if "problem" in data:
        data |= {"was": type_in_words(data["problem"]).lower(), "where": data.get("source") or data["stream"]}
    if "source" in data:
        data["source"] = data["source"] or f"unnamed senders of {data['stream']}"
    data["verdict"] = data.get("verdict") or "undecided"
    return TYPES[delivery.type][1].format_map(data)


def _paragraph(target: Target, delivery: Delivery, quote: Callable[[str], str]) -> str:
    data = contents(delivery, target)
    lines = [f"{_sentence(delivery)}."]
    if "risk" in data:
        lines.append(f"Risk: {risk_in_words(data['risk'])} in {data['stream']}")
    shown = (name for name in ("account", "customer", "reason", "detail") if data.get(name))
    return "\n".join([*lines, *(f"{name.capitalize()}: {quote(data[name])}" for name in shown), data["link"]])
