"""Small hand-written worlds. They share no code with the simulator, so that nothing can fit both by accident."""

import csv
import io
import random
from datetime import UTC, datetime, timedelta

import pyarrow as pa

from scoring.backtest import backtest
from scoring.learn.evaluation import Evaluation
from scoring.lists import ENTRIES
from scoring.read import load, parse
from scoring.reading import Masking, Reading
from scoring.reconcile import identify
from scoring.streams import STREAMS

MONDAY = datetime(2025, 3, 3, tzinfo=UTC)
WEEKS = 5
DAYS = 7 * WEEKS
CHROME = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{}.0.0.0 Safari/537.36"
)
SOMALIA, LIBERIA, CUBA = "+252615", "+231776", "+535213"


def at(day, hour=0, seconds=0):
    return MONDAY + timedelta(days=day, hours=hour, seconds=seconds)


def local_number(index):
    return f"+1{(212, 312, 415, 617, 702)[index % 5]}{2_000_000 + index * 7919 % 7_000_000:07d}"


def call(account, time, number, duration=120, price=0.02, **columns):
    status = "answered" if duration else "unanswered"
    row = {"account": account, "time": time, "number": number, "direction": "out", "status": status}
    return row | {"duration": duration, "cost": round(price * duration / 60, 4)} | columns


def line(account, daily, days=range(DAYS), hours=(8, 22), contacts=12, weekends=True, strangers=0.15, **columns):
    draw, rows = random.Random(account), []
    own = [draw.randrange(10**6) for _ in range(contacts)]
    for day in (day for day in days if weekends or day % 7 < 5):
        for _ in range(round(daily * draw.uniform(0.6, 1.4))):
            number = local_number(draw.randrange(10**6) if draw.random() < strangers else draw.choice(own))
            talk = 0 if draw.random() < 0.2 else round(draw.lognormvariate(4.6, 0.9))
            rows.append(call(account, at(day, draw.uniform(*hours)), number, talk, **columns))
    return rows


def office(account, daily=25, days=range(DAYS), **columns):
    return line(account, daily, days, hours=(9, 17), contacts=40, weekends=False, strangers=0.3, **columns)


def dialler(account, daily, days=range(DAYS), **columns):
    return line(account, daily, days, hours=(9, 20), strangers=1, **columns)


def town(homes=40, days=range(DAYS + 3)):
    return [row for home in range(homes) for row in line(f"home {home}", 2 + home % 5, days)]


def login(account, time, ip, status="success", agent=None, **columns):
    row = {"account": account, "time": time, "ip": ip, "status": status, "user_agent": agent or CHROME.format(130)}
    return row | {"asn": str(64_512 + int(ip.split(".")[1])), "country": "US", "device": f"pc of {account}"} | columns


def users(count, days=range(DAYS + 1), ip=None):
    draw, rows = random.Random(count), []
    for user in range(count):
        for day in (day for day in days if draw.random() < 0.6):
            time, address = at(day, draw.uniform(7, 22)), ip or f"10.{user % 9}.{user // 200}.{user % 200 + 1}"
            if draw.random() < 0.07:
                rows.append(login(f"user {user}", time - timedelta(seconds=9), address, "failure"))
            rows.append(login(f"user {user}", time, address))
    return rows


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(column for row in rows for column in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def records_of(content, stream="calls", region="US"):
    (raw,) = load((content if isinstance(content, str) else as_csv(content)).encode(), "test.csv", Masking(b"test"))
    parsed = parse(raw, Reading(stream=stream, region=region), at(2000))
    assert not len(parsed.rejects), parsed.rejects.to_pylist()[:3]
    return identify(parsed.stream, parsed.records)


class Run:
    def __init__(self, rows, stream="calls", region="US", **options):
        self.result = backtest(STREAMS[stream], records_of(rows, stream, region), **options)
        outcomes, deltas = self.result.outcomes, self.result.history.deltas
        self.deltas = outcomes.append_column("account", deltas["account"]).to_pandas()
        self.queued = self.deltas[self.deltas["queued"]]
        self.accounts = set(self.queued["account"])
        self.campaigns = self.deltas[self.deltas["campaign"] != 0]

    def opened(self, account):
        return datetime.fromtimestamp(self.queued[self.queued["account"] == account]["known"].min() / 1e6, UTC)

    def cases(self):
        return len(Evaluation(self.result.outcomes, self.result.history.labels).case_days())


def entries(kind, field, *values, expires=None):
    return pa.Table.from_pylist(
        [{"kind": kind, "field": field, "value": each, "expires": expires} for each in values], ENTRIES
    )
