"""A stolen line calls numbers whose owner shares the revenue with the thief."""

from scoring.simulate.calls import numbers
from scoring.simulate.calls.attacks.tools import break_in, paying_numbers
from scoring.simulate.calls.lines import CONSUMERS, OFFICES, calls
from scoring.simulate.events import DAY, HOUR, MINUTE
from scoring.simulate.scene import Attack, Scene

FRIDAY = 4


def pbx_hack(scene: Scene) -> Attack:
    """Overlapping long calls abroad while the office is empty, most often from Friday night."""
    rng = scene.rng
    start, length = scene.period(scene.sized(3, 56) * HOUR)
    victim = scene.victims(scene.people.among(*OFFICES), start, length)
    start = scene.at_local(start, victim[0], rng.uniform(19, 26), FRIDAY if rng.random() < 0.7 else None)
    count = scene.count(5, 2500)
    number = paying_numbers(scene, count, blocks=scene.between(1, 6))
    time, talk = scene.moments(start, length, count), rng.uniform(4, 25) * MINUTE
    made = calls(rng, scene.people, victim, time, number, talk, spread=0.5, answered=rng.uniform(0.6, 0.95))
    return Attack(break_in(scene, made, remotely=0.5), victim)


def slow_irsf(scene: Scene) -> Attack:
    """A few calls a day for a week or three, at one favourite hour, to stay under any limit on spending."""
    rng = scene.rng
    start, length = scene.period(rng.uniform(5, 20) * DAY)
    victim = scene.victims(scene.people.among(*CONSUMERS, *OFFICES), start, length)
    days = max(1, int(length // DAY))
    count = max(3, scene.count(0.7 * days, 10 * days))
    start = scene.at_local(start, victim[0], rng.uniform(0, 24))
    time = start + rng.integers(days, size=count) * DAY + rng.uniform(0, 6 * HOUR, count)
    number = paying_numbers(scene, count, blocks=scene.between(1, 3))
    made = calls(rng, scene.people, victim, time, number, scene.sized(3, 12) * MINUTE, spread=0.6, answered=0.88)
    return Attack(break_in(scene, made, remotely=0.4), victim)


def probing(scene: Scene) -> Attack:
    """Test calls to many countries over one customer's lines, to find a route that is not barred."""
    rng, people = scene.rng, scene.people
    start, length = scene.period(rng.uniform(8, 60) * MINUTE)
    first = scene.victims(people.among(*OFFICES), start, length)[0]
    lines = scene.victims(people.customer == people.customer[first], start, length, most=3)
    count = scene.count(5, 70) * len(lines)
    number = paying_numbers(scene, count, blocks=scene.count(6, 150))
    time = scene.moments(start, length, count)
    made = calls(rng, people, rng.choice(lines, count), time, number, 8, spread=0.7, answered=0.12, failed=0.75)
    return Attack(break_in(scene, made, remotely=0.65), lines)


def traffic_pumping(scene: Scene) -> Attack:
    """Long calls that never leave the country: to rural exchanges, or to pay-per-call numbers."""
    rng = scene.rng
    start, length = scene.period(rng.uniform(0.3, 4) * DAY)
    victim = scene.victims(scene.people.among(*CONSUMERS, *OFFICES), start, length)
    premium = rng.random() < 0.4
    targets = numbers.any_of(numbers.PREMIUM if premium else numbers.RURAL, scene.assets(scene.between(1, 8))[0])
    count = scene.count(4 + 0.1 * scene.people.rate[victim[0]] * length / DAY, 500)
    time, talk = scene.moments(start, length, count), (8 if premium else 35) * MINUTE
    made = calls(rng, scene.people, victim, time, rng.choice(targets, count), talk, spread=0.5, answered=0.94)
    return Attack(break_in(scene, made, remotely=0.35), victim)
