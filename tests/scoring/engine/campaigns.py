import random
from datetime import timedelta

from tests.scoring.engine.traffic import DAYS, at, call, login


def one_ring_wave(rung=2000):
    draw, rows, called_back = random.Random(1), [], set()
    for nth in range(rung):
        account, time, number = f"home {nth}", at(DAYS, 3, nth * 3), f"+2223612345{nth % 4}"
        rows.append(call(account, time, number, 0, direction="in"))
        if draw.random() < 0.03:
            rows.append(call(account, time + timedelta(minutes=draw.uniform(2, 300)), number, 90, 2))
            called_back.add(account)
    return rows, called_back


def stuffing(tries=5000):
    draw, rows, entered = random.Random(2), [], {f"user {nth * 9}" for nth in range(12)}
    names = [*entered, *(f"user {nth * 9 + 1}" for nth in range(30)), *(f"stranger {nth}" for nth in range(tries - 42))]
    for nth, name in enumerate(sorted(names, key=lambda name: random.Random(name).random())):
        address = f"10.{draw.randrange(20, 250)}.{draw.randrange(250)}.{draw.randrange(1, 250)}"
        status = "success" if name in entered else "failure"
        rows.append(login(name, at(DAYS, 2, nth * 2), address, status, device=f"bot {nth}"))
    return rows, entered
