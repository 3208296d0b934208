"""What columns are called. Letter case, spacing and punctuation never matter."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

Spellings = Mapping[str, Sequence[str]]
"""For each field, the column names that mean it, best first."""


def _spellings(**fields: str) -> Spellings:
    return {field: names.split() for field, names in fields.items()}


ACCOUNT = "account accountid accountcode accountnumber accountno subscriber subscriberid userid username user"
DATE_COLUMNS = ("date", "startdate", "calldate", "eventdate", "transactiondate", "txndate", "transdate", "day")
CLOCK_COLUMNS = ("time", "starttime", "calltime", "eventtime", "transactiontime", "txntime", "timeofday")

_COMMON = _spellings(
    id="id eventid",
    account=ACCOUNT,
    time="time timestamp starttime start startedat datetime startdatetime calltime callstart eventtime "
    "transactiontime logintime createdat date startdate calldate eventdate transactiondate "
    "transactiondatetime txndatetime txntime txndate transdate",
    updated="updated updatedat lastupdated lastmodified",
    customer="customer customerid",
    segment="segment",
)
_IP = "ip ipaddress sourceip clientip"
_CURRENCY = "currency currencycode"

STREAM_SPELLINGS: Mapping[str, Spellings] = {
    "calls": {
        **_COMMON,
        **_spellings(
            id="id callid eventid",
            number="number callee callednumber dialednumber diallednumber destinationnumber otherparty destination dst",
            direction="direction calldirection",
            # Where a switch writes both, its `duration` includes the ringing.
            duration="billsec talktime duration callduration seconds minutes",
            cost="cost callcost charge price",
            currency=_CURRENCY,
            status="status callstatus disposition",
            ip=_IP,
            origin="origin origincountry",
            leg="leg legid",
            answer_time="answertime answeredat",
        ),
    },
    "logins": {
        **_COMMON,
        **_spellings(
            status="status outcome result success",
            ip=_IP,
            asn="asn asnumber",
            country="country countrycode",
            user_agent="useragent useragentstring",
            device="device deviceid",
        ),
    },
    "payments": {
        **_COMMON,
        **_spellings(
            id="id transactionid txnid paymentid eventid",
            account=f"{ACCOUNT} cardnumber cardno cardid cardtoken card pan",
            amount="amount transactionamount txnamount billingamount",
            currency=_CURRENCY,
            merchant="merchant merchantid merchantname payee",
            status="status authstatus transactionstatus outcome result approved",
            country="country countrycode merchantcountry",
        ),
    },
}

RATE_SPELLINGS = _spellings(
    prefix="prefix dialprefix dialcode dialingcode diallingcode code",
    price="price rate priceperminute rateperminute pricepermin ratepermin costperminute cost",
)
ACCOUNT_SPELLINGS = _spellings(
    account=ACCOUNT,
    plan="plan tariff rateplan",
    customer="customer customerid",
    segment="segment",
    timezone="timezone zone tz",
    opened="opened openedat opendate openingdate dateopened created createdat",
)
LABEL_SPELLINGS = _spellings(
    label="label verdict",
    id="id eventid",
    account=ACCOUNT,
    start="start starttime from",
    end="end endtime to until",
    known_at="knownat known",
    kind="kind fraudtype type",
)

KNOWN_NAMES = frozenset(
    name
    for spellings in (*STREAM_SPELLINGS.values(), RATE_SPELLINGS, ACCOUNT_SPELLINGS, LABEL_SPELLINGS)
    for names in spellings.values()
    for name in names
)

_TELLING_FIELDS = {
    "calls": ("number", "direction", "duration", "cost"),
    "logins": ("user_agent", "device", "asn"),
    "payments": ("amount", "merchant"),
}
_UNIT = re.compile(
    r"\s*[(\[].*[)\]]\s*$|\s*[$€£]$|"
    r"(?: in)? (?:s|secs?|seconds|ms|millis|milliseconds|mins?|minutes|hours|utc|gmt|usd|eur|gbp|cents)$"
)


@lru_cache(maxsize=8192)
def key(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    """`callDuration (ms)` is call, duration, ms."""
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


@lru_cache(maxsize=8192)
def key_without_unit(name: str) -> str:
    return key(_UNIT.sub("", re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name[:200]).casefold().strip()))


def find(name: str, columns: Sequence[str]) -> str | None:
    """The column that a user means by `name`."""
    if name in columns:
        return name
    return next((column for column in columns if key(column) == key(name) != ""), None)


def match(spellings: Spellings, columns: Iterable[str]) -> dict[str, str]:
    """The column for each field that has one."""
    backwards = list(columns)[::-1]
    by_key = {key_without_unit(column): column for column in backwards} | {key(column): column for column in backwards}
    found = {field: next((by_key[n] for n in names if n in by_key), None) for field, names in spellings.items()}
    return {field: column for field, column in found.items() if column is not None}


def stream_shown(columns: Sequence[str]) -> str | None:
    """The stream that has more of its own columns here than any other."""
    found = {stream: match(spellings, columns) for stream, spellings in STREAM_SPELLINGS.items()}
    counts = {stream: sum(field in found[stream] for field in fields) for stream, fields in _TELLING_FIELDS.items()}
    most = max(counts.values())
    if most == 0:
        return "logins" if "ip" in found["logins"] else None
    leaders = [stream for stream, count in counts.items() if count == most]
    return leaders[0] if len(leaders) == 1 else None


def listed(names: Sequence[str], most: int = 40) -> str:
    shown = ", ".join(name[:60] for name in names[:most]) or "none"
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
