import numpy as np

from scoring.simulate.calls import numbers
from scoring.simulate.calls.attacks.tools import paying_numbers
from scoring.simulate.calls.lines import CONSUMERS, calls
from scoring.simulate.draws import by_rank, chance
from scoring.simulate.events import DAY, join
from scoring.simulate.scene import Attack, Scene

ASSOCIATES = 10


def subscription_fraud(scene: Scene) -> Attack:
    """Lines opened with no intent to pay, one after another. Their users keep phoning the same associates."""
    rng, people = scene.rng, scene.people
    start, length = scene.period(rng.uniform(4, 16) * DAY)
    ring = scene.victims(scene.sole_accounts() & people.among(*CONSUMERS), start, length, most=scene.between(2, 4))
    associates = numbers.nationwide(scene.assets(ASSOCIATES)[0])
    life = length / 2
    lives = []
    for line in ring:
        count = max(4, round(scene.sized(5, 70) * life / DAY))
        time = scene.moments(start + rng.uniform(0, length - life), life, count)
        # Airtime is resold to people with family abroad, or spent on numbers that pay.
        resold = numbers.abroad("family", rng.choice(rng.random(4), count), rng.random(count))
        dear = resold if rng.random() < 0.5 else paying_numbers(scene, count, blocks=4)
        personal = chance(rng, 0.55 - 0.35 * scene.size, count)
        number = np.where(personal, associates[by_rank(ASSOCIATES, rng.random(count))], dear)
        incoming = personal & chance(rng, 0.3, count)
        lives.append(calls(rng, people, line, time, number, np.where(personal, 90, 500), incoming=incoming))
    return Attack(join(*lives), ring, owned=True)
