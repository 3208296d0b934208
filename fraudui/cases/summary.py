"""What a case stores of its events, so that the queue and the search read none. One query serves many cases."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Q

from fraudui.cases.activity.scope import LEAD_IN, MONEY_DECIMALS, MOST_EARLIER, contact_fields, suspicious_periods
from fraudui.cases.models import Case
from fraudui.cases.words import misses_in_words
from fraudui.store import bulk
from scoring.expiry import EXPIRY
from scoring.streams import Stream

SUMMARY_FIELDS = ("reason", "stake", "currency", "estimated", "sparkline", "accounts_touched", "accounts_hit")
SPARKLINE_DAYS = 14
MOST_CONTACTS = 1000
LONGEST_CONTACT = 200

# OFFSET 0 keeps each lateral query a walk of the account's index, whatever the planner guesses of the arrays.
CASES = """unnest(%(ids)s::bigint[], %(keys)s::bigint[], %(firsts)s::timestamptz[], %(ends)s::timestamptz[])
           AS c(case_id, account_key, first, until)"""
OWN = "SELECT * FROM store_event WHERE stream = %(stream)s AND account_key = c.account_key"
IN_PERIODS = f"""unnest(%(period_ids)s::bigint[], %(period_keys)s::bigint[],
                        %(since)s::timestamptz[], %(until)s::timestamptz[]) AS c(case_id, account_key, since, until),
                 LATERAL ({OWN} AND time BETWEEN c.since AND c.until OFFSET 0) e"""
TOUCHES = """(SELECT * FROM cases_touch WHERE case_id = ANY(%(ids)s::bigint[]) AND {}) c,
             LATERAL (SELECT * FROM store_event WHERE stream = %(stream)s AND key = c.key AND time = c.time) e"""


def summarise_accounts(stream: Stream, cases: Sequence[Case]) -> Counter[int]:
    """Sets their summary fields, for the caller to save, and stores their contacts. Counts each one's recent events."""
    if not cases:
        return Counter()
    given = _parameters(stream, cases)
    _set_stakes(stream, cases, IN_PERIODS, given)
    money = f"coalesce(sum({stream.money}::numeric)::float, 0)" if stream.money else "0"
    days = bulk.fetch(
        f"""SELECT case_id, extract(day FROM c.until - time)::int, coalesce(currency, ''), count(*), {money}
            FROM {CASES}, LATERAL ({OWN} AND time <= c.until
                                   AND time > c.until - interval '{SPARKLINE_DAYS * 24} hours' OFFSET 0) e
            GROUP BY 1, 2, 3""",
        given,
    )
    _set_sparklines(cases, days)
    earlier = f"""{CASES}, LATERAL ({OWN} AND time < c.first AND time > c.first - interval '90 days'
                                    ORDER BY time DESC LIMIT {MOST_EARLIER}) e"""
    _store_contacts(stream, IN_PERIODS, earlier, given)
    return _sizes(days)


def summarise_campaign(stream: Stream, case: Case) -> Counter[int]:
    """Likewise. Only the accounts that were hit have money at stake."""
    given = _parameters(stream, [case])
    counts = case.touches.aggregate(
        touched=Count("account_key", distinct=True),
        were_hit=Count("account_key", distinct=True, filter=Q(hit=True)),
        missed=Count("account_key", distinct=True, filter=Q(hit=False)),
    )
    case.accounts_touched, case.accounts_hit = counts["touched"], counts["were_hit"]
    # The evidence has an estimate from the campaign's first minutes. A link that only hits is there for its record.
    if counts["missed"] > counts["touched"] / 2:
        case.reason = misses_in_words(case, counts["missed"])
    _set_stakes(stream, [case], TOUCHES.format("hit"), given)
    days = bulk.fetch(
        """SELECT case_id, extract(day FROM %s - time)::int, '', count(*), 0 FROM cases_touch
           WHERE case_id = %s GROUP BY 1, 2""",
        [case.end, case.pk],
    )
    _set_sparklines([case], days)
    newest = TOUCHES.format(f"true ORDER BY time DESC, key LIMIT {MOST_EARLIER}")
    _store_contacts(stream, newest, TOUCHES.format("false"), given)
    return _sizes(days)


def mark_calls_up(stream: Stream, cases: Sequence[Case]) -> None:
    if not cases or "active" not in stream.fields["status"].choices:
        return
    heard = dict(
        bulk.fetch(
            f"""SELECT case_id, max(known) FROM {CASES},
                LATERAL ({OWN} AND time > c.first ORDER BY time DESC LIMIT 2000) e
                WHERE status = 'active' GROUP BY 1""",
            _parameters(stream, cases),
        )
    )
    for case in cases:
        case.calls_up_until = heard[case.pk] + EXPIRY if case.pk in heard else None


def _parameters(stream: Stream, cases: Sequence[Case]) -> dict[str, Any]:
    periods = [(case, *period) for case in cases for period in suspicious_periods(case)]
    return {
        "stream": stream.name,
        "ids": [case.pk for case in cases],
        "keys": [case.account_key for case in cases],
        "firsts": [suspicious_periods(case)[0][0] - LEAD_IN for case in cases],
        "ends": [case.end for case in cases],
        "period_ids": [case.pk for case, _, _ in periods],
        "period_keys": [case.account_key for case, _, _ in periods],
        "since": [start for _, start, _ in periods],
        "until": [end for _, _, end in periods],
    }


def _set_stakes(stream: Stream, cases: Sequence[Case], events: str, given: dict[str, Any]) -> None:
    """In the currency of most of the events. A declined payment cost nothing."""
    if not stream.money:
        return
    totals = bulk.fetch(
        f"""SELECT DISTINCT ON (case_id) case_id, sum({stream.money}::numeric)::float, coalesce(currency, ''),
                   bool_or(estimated IS TRUE)
            FROM {events} WHERE {stream.money} > 0 AND status IS DISTINCT FROM 'declined'
            GROUP BY 1, 3 ORDER BY case_id, count(*) DESC, 2 DESC""",
        given,
    )
    stakes = {case_id: stake for case_id, *stake in totals}
    for case in cases:
        stake, case.currency, case.estimated = stakes.get(case.pk, (0, "", False))
        case.stake = round(stake, MONEY_DECIMALS)


def _set_sparklines(cases: Sequence[Case], days: list[tuple[Any, ...]]) -> None:
    by_case = defaultdict(list)
    for case_id, *day in days:
        by_case[case_id].append(day)
    for case in cases:
        line = [0.0] * SPARKLINE_DAYS
        for days_back, currency, count, money in by_case[case.pk]:
            if 0 <= days_back < SPARKLINE_DAYS:
                line[-1 - days_back] += money * (currency == case.currency) if case.stake and not case.link else count
        case.sparkline = [round(max(total, 0), 2) for total in line]


def _sizes(days: list[tuple[Any, ...]]) -> Counter[int]:
    sizes = Counter[int]()
    for case_id, _, _, count, _ in days:
        sizes[case_id] += count
    return sizes


def _store_contacts(stream: Stream, events: str, earlier: str, given: dict[str, Any]) -> None:
    pairs = ", ".join(f"('{field}', e.{field})" for field in contact_fields(stream))
    contacts = f"LATERAL (VALUES {pairs}) AS contact(field, value) WHERE length(value) <= {LONGEST_CONTACT}"
    bulk.execute(
        f"""WITH ranked AS (
                SELECT case_id, field, value, sum(during) AS events, min(during) = 1 AS new,
                       row_number() OVER (PARTITION BY case_id, field ORDER BY sum(during) DESC, value) AS rank
                FROM (SELECT case_id, field, value, 1 AS during FROM {events}, {contacts}
                      UNION ALL SELECT case_id, field, value, 0 FROM {earlier}, {contacts}) AS seen
                GROUP BY 1, 2, 3 HAVING sum(during) > 0
            ), outranked AS (
                DELETE FROM cases_contact WHERE (case_id, field, value) IN (
                    SELECT case_id, field, value FROM ranked WHERE rank > {MOST_CONTACTS})
            )
            INSERT INTO cases_contact AS old (case_id, field, value, events, new)
            SELECT case_id, field, value, events, new FROM ranked WHERE rank <= {MOST_CONTACTS}
            ON CONFLICT (case_id, field, value) DO UPDATE SET events = excluded.events, new = excluded.new
            WHERE (old.events, old.new) <> (excluded.events, excluded.new)""",
        given,
    )
