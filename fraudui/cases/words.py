"""A case's history and times, as people say them."""

from datetime import datetime, timedelta

from django.utils import timezone

from fraudui.cases.models import Case, HistoryEntry
from scoring.streams import STREAMS
from scoring.words import counted

Kind = HistoryEntry.Kind
LONGEST_LINK = 40
UNDONE = {
    Kind.ASSIGNED: "Assignment",
    Kind.ESCALATED: "Escalation",
    Kind.SNOOZED: "Snooze",
    Kind.WOKEN: "Waking",
    Kind.CONTAINMENT: "Containment entry",
}


def clipped(text: str, longest: int) -> str:
    """Django's `truncatechars` looks at each character in Python, which a page of 50 cases notices."""
    return text if len(text) <= longest else text[: longest - 1] + "…"


def moment_in_words(moment: datetime | str) -> str:
    local = _local(moment)
    return f"{local.day} {local:%b %Y, %H:%M %Z}"


def period_in_words(start: datetime | str, end: datetime | str) -> str:
    """Says once what its two ends share."""
    first, last = _local(start), _local(end)
    if (first.year, first.tzname()) != (last.year, last.tzname()):
        return f"{moment_in_words(first)} to {moment_in_words(last)}"
    if first.date() != last.date():
        return f"{first.day} {first:%b, %H:%M} to {moment_in_words(last)}"
    if f"{first:%H%M}" == f"{last:%H%M}":
        return moment_in_words(last)
    return f"{first.day} {first:%b %Y, %H:%M} to {last:%H:%M %Z}"


def _local(moment: datetime | str) -> datetime:
    return timezone.localtime(datetime.fromisoformat(moment) if isinstance(moment, str) else moment)


def span_in_words(span: timedelta) -> str:
    minutes = int(abs(span).total_seconds() // 60)
    if minutes < 60:
        return f"{max(minutes, 1)} min"
    return f"{minutes // 60} h" if minutes < 48 * 60 else f"{minutes // (24 * 60):,} d"


def misses_in_words(campaign: Case, accounts: int) -> str:
    stream = STREAMS[campaign.stream]
    link = next(link for link in stream.links if link.name == campaign.link)
    if not link.field:
        subject = "A wave of attempts"
    elif len(campaign.account) > LONGEST_LINK:
        subject = f"One {link.label.lower()}"
    else:
        subject = f"{link.label} {campaign.account}"
    return f"{subject} {stream.campaigns.missed.format(counted(accounts, 'account'))}"


def reach_in_words(campaign: Case) -> str:
    deed = STREAMS[campaign.stream].campaigns.was_hit
    deed = deed if campaign.accounts_hit > 1 else deed.replace("were ", "was ")
    hit = f"{campaign.accounts_hit:,}" if campaign.accounts_hit else "none"
    return f"It touched {counted(campaign.accounts_touched, 'account')} in all, of which {hit} {deed}"


def entry_in_words(entry: HistoryEntry) -> str:
    details, by = entry.details, f" by {entry.user}" if entry.user else ""
    match entry.kind:
        case Kind.DECIDED:
            kind = f" ({details['kind']})" if details.get("kind") else ""
            return f"Closed as {details.get('verdict')}{kind}{by}"
        case Kind.REVERSED:
            return f"Verdict of {details.get('verdict')} {'revised' if details.get('revised_to') else 'undone'}{by}"
        case Kind.REOPENED:
            return "Reopened: the abuse went on"
        case Kind.ASSIGNED if details["owner"] == str(entry.user):
            return f"Taken{by}"
        case Kind.ASSIGNED:
            return f"Assigned to {details['owner']}{by}" if details["owner"] else f"Released{by}"
        case Kind.SNOOZED:
            return f"Snoozed until {moment_in_words(details['after']['snoozed_until'])}{by}"
        case Kind.WOKEN:
            return f"Woken{by or ' by new evidence'}"
        case Kind.CONTAINMENT:
            (when,) = details["after"].values()
            step = "asked for" if details["step"] == "asked" else "done"
            return f"Containment {step} on {moment_in_words(when)}, recorded{by}"
        case Kind.NOTED:
            return f"Note{by}"
        case Kind.UNDONE:
            return f"{UNDONE.get(details['undid'], 'Undoing')} undone{by}"
    return f"{entry.get_kind_display()}{by}"
