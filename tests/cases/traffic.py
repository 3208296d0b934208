"""Small files of honest weeks that end in an attack on one account, for each stream."""

import csv
import random
from datetime import UTC, datetime, timedelta

from django.core.management import call_command

from fraudui.cases.models import Case

FIRST_DAY = datetime(2019, 3, 4, tzinfo=UTC)
NIGHT = FIRST_DAY + timedelta(days=21, hours=2)
VICTIM = "0071"
ATTACK_SIZE = 40


def calls(victim=VICTIM):
    def honest(chance):
        number = f"+44207946000{chance.randrange(4)}"
        return {"number": number, "duration": chance.randrange(30, 200), "cost": 0.1, "currency": "GBP"}

    def attack(step):
        return {"number": f"+4490987900{step:02}", "duration": 600, "cost": 15, "currency": "GBP"}

    return _rows(victim, honest, attack)


def logins():
    def honest(chance):
        return {"ip": f"192.0.2.{chance.randrange(2)}", "status": "success", "country": "GB"}

    return _rows(VICTIM, honest, lambda step: {"ip": f"203.0.113.{step}", "status": "failure", "country": "BR"})


def payments():
    def honest(chance):
        return {"merchant": f"Grocer {chance.randrange(3)}", "amount": 10, "currency": "EUR", "status": "approved"}

    def attack(step):
        return {"merchant": f"Gift cards {step}", "amount": 250, "currency": "EUR", "status": "approved"}

    return _rows(VICTIM, honest, attack)


def _rows(victim, honest, attack):
    chance = random.Random(1)
    timed = [
        (account, FIRST_DAY + timedelta(days=day, hours=hour, minutes=chance.randrange(60)), honest(chance))
        for day in range(21)
        for hour in (9, 13, 17)
        for account in (victim, "0072", "0073")
    ]
    timed += [(victim, NIGHT + timedelta(minutes=step), attack(step)) for step in range(ATTACK_SIZE)]
    return [
        {"id": f"e{place}", "account": account, "time": time.isoformat(), **fields}
        for place, (account, time, fields) in enumerate(timed)
    ]


def write(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(column for row in rows for column in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def imported_case(folder, stream, rows):
    call_command("import", str(write(folder / f"{stream}.csv", rows)), "--stream", stream, "--region", "GB")
    return Case.objects.get(stream=stream)
