"""What shows only across accounts: a link with a record of fraud, and a link in the midst of a campaign."""

import numpy as np

from scoring.detectors.detector import Batch, Detector
from scoring.inputs import Inputs
from scoring.population.layout import HIT, NO_PART
from scoring.population.links import HOT
from scoring.streams.declaration import Link
from scoring.words import counted

REPUTATION_WEIGHT, OVERLAP_WEIGHT = 20.0, 6.0
FULL_WAVE, IN_THE_WAVE = 50, 0.6
LONGEST_AGENT = 40
USUAL_CONTACT, VOUCHED = 0.5, 0.1


class Links(Detector):
    name, label, share = "links", "Links", 0.2
    priors = dict.fromkeys(("calls", "logins", "payments"), (0.0, 0.1, 0.5, 1.5, 3.5, 6.0, 9.0, 16.0, 32.0))

    def score(self, batch: Batch) -> np.ndarray:
        return sum(_parts(batch.inputs), np.zeros(len(batch.inputs)))

    def reasons(self, batch: Batch) -> list[str]:
        stream, inputs = batch.stream, batch.inputs
        reputation, overlap, heat = (float(part[0]) for part in _parts(inputs))
        views, event = inputs.links[0], inputs.event(0)
        worst = int(np.argmax(views["reputation"] * [link.specific for link in stream.links]))
        reasons = {
            reputation: f"{link_in_words(stream.links[worst], event)} {record_in_words(views[worst])}",
            overlap: "Its new contacts of the last weeks include several of confirmed fraud",
            heat: heat_in_words(inputs) + (f", and {stream.campaigns.own_hit}" if hit_by_campaign(inputs)[0] else ""),
        }
        return [reasons[points] for points in sorted(reasons, reverse=True) if points >= 1]


def hit_by_campaign(inputs: Inputs) -> np.ndarray:
    """Everyone shares a wave's link, so only a hit that is strange for its account belongs to the wave."""
    crowd = inputs.crowd
    return (crowd["part"] == HIT) | (_wave_strength(inputs) * _strangeness(inputs) > IN_THE_WAVE)


def _wave_strength(inputs: Inputs) -> np.ndarray:
    """From 0 to 1, by the last hour's misses, for events that only a wave ties to a campaign."""
    crowd, strength = inputs.crowd, np.zeros(len(inputs))
    rows = np.flatnonzero((crowd["campaign"] != 0) & (crowd["part"] == NO_PART))
    strength[rows] = np.minimum(inputs.links["burst"][rows, crowd["hottest"][rows]] / FULL_WAVE, 1)
    return strength


def _strangeness(inputs: Inputs) -> np.ndarray:
    context = inputs.context
    return np.where(context["vouched"], VOUCHED, 1) / (1 + np.exp(2 - context["surprise"].astype(float)))


def _parts(inputs: Inputs) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    crowd, context, campaigns = inputs.crowd, inputs.context, inputs.stream.campaigns
    counts = ~(crowd["miss"] & campaigns.hits_open_cases)
    reputation = (
        REPUTATION_WEIGHT
        * crowd["reputation"].astype(float) ** 2
        * np.where(context["usual_contact"], USUAL_CONTACT, 1)
    )
    overlap = OVERLAP_WEIGHT * np.maximum(context["overlap"] - 1.0, 0) * np.minimum(4 * crowd["reputation"], 1)
    heat = np.maximum(
        np.minimum(crowd["heat"], 1.5 * HOT),
        (crowd["campaign"] != 0) * np.where(crowd["part"] == HIT, HOT, HOT * (0.4 + 0.6 * _wave_strength(inputs))),
    )
    # The owner of an account goes on signing in, from the same network too, while a campaign is on.
    heat = heat * (
        _strangeness(inputs)
        if campaigns.hits_open_cases
        else np.where(context["usual_contact"] & (crowd["part"] == NO_PART), 0, 1)
    )
    return reputation * counts, overlap * counts, heat * counts * (~crowd["miss"] | (crowd["reputation"] > 0))


def link_in_words(link: Link, event: dict[str, object]) -> str:
    if link.field == "user_agent" and len(str(event[link.field])) > LONGEST_AGENT:
        return f"One version of {event['browser'] or 'a browser'} on {event['system'] or 'an unknown system'}"
    return f"{link.label} {event[link.field]}" if link.field else "A wave of attempts on unknown names"


def record_in_words(view: np.void) -> str:
    days = round(max(float(view["since_fraud"]), 0))
    last = f"last {counted(days, 'day')} before" if days else "last only hours before"
    return f"was part of confirmed fraud on {counted(max(round(float(view['fraud'])), 1), 'account')}, {last}"


def heat_in_words(inputs: Inputs) -> str:
    stream, index = inputs.stream, inputs.crowd["hottest"][0]
    link, view = stream.links[index], inputs.links[0, index]
    subject = link_in_words(link, inputs.event(0))
    if not link.field:
        return f"{subject} is going on"
    if view["miss_share"] < stream.campaigns.least_misses:
        return f"{subject} {record_in_words(view)}" if view["fraud"] else f"{subject} is part of a campaign"
    accounts = f"about {counted(round(float(view['accounts'] * view['miss_share'])), 'account')}"
    return f"{subject} {stream.campaigns.missed.format(accounts)} in the last day"
