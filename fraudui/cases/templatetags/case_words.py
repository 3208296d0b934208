import html
from datetime import datetime

from django import template
from django.utils import timezone
from django.utils.safestring import mark_safe

from fraudui.cases import words
from fraudui.cases.activity.table import Cell, Row, Table
from fraudui.cases.models import Case
from scoring.clock import DAY, to_micros
from scoring.words import money_in_words, risk_in_words

BAR_STEP = 5
BAR_HEIGHT = 22
LONGEST_UNBROKEN = 18
LINK_NAMES = {"ip": "address", "asn": "network", "agent": "user agent"}

register = template.Library()
register.filter("rank", risk_in_words)
register.filter("money", money_in_words)
register.filter("clipped", words.clipped)
register.filter("told", words.entry_in_words)
register.filter("reach", words.reach_in_words)
register.filter("moment", words.moment_in_words)
register.simple_tag(words.period_in_words, name="period")


@register.filter
def from_now(moment: datetime) -> str:
    return words.span_in_words(moment - timezone.now())


@register.filter
def is_past(moment: datetime) -> bool:
    return moment < timezone.now()


@register.filter
def link_name(link: str) -> str:
    return LINK_NAMES.get(link, link)


@register.filter
def status_name(status: str) -> str:
    """An expired call is still stored as active."""
    return "Active or expired" if status == "active" else status.capitalize()


@register.simple_tag
def sparkline(case: Case) -> str:
    """A bar a day. Those of the suspicious period have the accent."""
    if not (highest := max(case.sparkline, default=0)):
        return ""
    first_suspicious = len(case.sparkline) - 1 - (to_micros(case.end) - to_micros(case.start)) // DAY
    heights = [max(round(BAR_HEIGHT * total / highest), 2 if total else 1) for total in case.sparkline]
    bars = [f"M{day * BAR_STEP + 2} {BAR_HEIGHT}v-{height}" for day, height in enumerate(heights)]
    split = max(first_suspicious, 0)
    # Nothing here needs escaping: it is all numbers.
    return mark_safe(
        f'<svg class="sparkline" width="{len(bars) * BAR_STEP}" height="{BAR_HEIGHT}" role="img" '
        f'aria-label="Each of the last {len(bars)} days"><path class="before" d="{"".join(bars[:split])}"/>'
        f'<path class="during" d="{"".join(bars[split:])}"/></svg>'
    )


@register.simple_tag
def printed_rows(table: Table) -> str:
    """Not a template, which takes longer over a thousand rows than a whole page may."""

    def kind(cell: Cell) -> str:
        return "number" if cell.numeric else "long" if len(cell.text) > LONGEST_UNBROKEN else "nowrap"

    def cells(row: Row) -> str:
        return "".join(f'<td class="{kind(cell)}">{html.escape(cell.text)}</td>' for cell in row.cells)

    zone = timezone.get_current_timezone()
    times = (f"{row.place.time.astimezone(zone):%-d %b %Y, %H:%M:%S %Z}" for row in table.rows)
    rows = zip(times, map(cells, table.rows), strict=True)
    return mark_safe("".join(f'<tr><td class="nowrap">{time}</td>{rest}</tr>' for time, rest in rows))
