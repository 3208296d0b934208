"""Deltas in, risks out. Live scoring, replay, what-if and backtest all come through here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from scoring.blend import blend, parts_of, weights_of
from scoring.breakdown import LEAST_SIGNAL, Breakdown, Finding, Term, began_at, signals_among
from scoring.clock import DAY
from scoring.columns import to_array
from scoring.configuration import BLEND, BLEND_PRIOR, Configuration
from scoring.detectors import DETECTORS, RATIOS, Batch
from scoring.detectors.links import heat_in_words, hit_by_campaign
from scoring.detectors.patterns import demands_case
from scoring.inputs import Inputs
from scoring.population.layout import TARGETED
from scoring.population.links import HOT
from scoring.profile.layout import DAY_WINDOW, HOUR_WINDOW, WINDOWS, unpack_currency
from scoring.reference import rarity_at, rarity_of, risk_of
from scoring.streams import Stream
from scoring.streams.declaration import Link

CLEAR_RUN = 6.0
FAR_PAST_THE_CUT = 1.5
"""An account that a campaign covers has a case of its own too if its own usage is this much rarer than the cut."""


@dataclass(frozen=True)
class Scored:
    """Each array has a row for each delta."""

    batch: Batch
    scores: dict[str, np.ndarray]
    """By detector, as are the rarities."""
    rarities: dict[str, np.ndarray]
    score: np.ndarray
    """The blend's rarity."""
    cut: np.ndarray
    """As a rarity."""

    @property
    def stream(self) -> Stream:
        return self.batch.stream

    @property
    def deltas(self) -> pa.Table:
        return self.batch.inputs.deltas

    @property
    def time(self) -> np.ndarray:
        return self.batch.inputs.context["clock"]

    @property
    def late(self) -> np.ndarray:
        return self.batch.inputs.context["late"]

    @cached_property
    def risk(self) -> np.ndarray:
        return risk_of(self.score)

    @cached_property
    def hit(self) -> np.ndarray:
        """Whether a campaign got through to the account with this event."""
        return hit_by_campaign(self.batch.inputs) & (self.score >= self.cut - 1)

    @cached_property
    def campaign(self) -> np.ndarray:
        """The key of the campaign that the event belongs to, or 0."""
        crowd = self.batch.inputs.crowd
        return crowd["campaign"] * (self.hit | (crowd["part"] == TARGETED)) * to_array(self.deltas["fresh"])

    @cached_property
    def queued(self) -> np.ndarray:
        """Whether it opens or raises a case on its own account."""
        covered = self.batch.inputs.crowd["part"] == TARGETED
        if not self.stream.campaigns.hits_open_cases:
            covered = covered | self.hit
        return (self.score >= self.cut) & ~(covered & (self.rarities[RATIOS.name] < self.cut + FAR_PAST_THE_CUT))

    def campaign_score(self, rows: np.ndarray) -> np.ndarray:
        """A campaign is always past the cut: by as much as its link is hot, or as its worst hit is rare."""
        inputs = self.batch.inputs
        heat = np.maximum(inputs.links["heat"][rows, inputs.crowd["hottest"][rows]], HOT + 1)
        return np.maximum(self.cut[rows] + np.log10(heat / HOT), self.score[rows] * self.hit[rows])

    def campaign_link(self, row: int) -> tuple[Link, str]:
        """The link that ties the event to its campaign, and its value."""
        link = self.stream.links[self.batch.inputs.crowd["hottest"][row]]
        return link, self.deltas[link.field][row].as_py() if link.field else link.label

    def explain_campaign(self, row: int) -> Breakdown:
        risk, links = float(risk_of(self.campaign_score(np.array([row])))[0]), DETECTORS["links"]
        finding = Finding(links.name, links.label, risk, 1.0, (heat_in_words(self.batch.take(row).inputs),))
        return Breakdown(int(self.time[row]), self.deltas["start"][row].as_py(), "", 0, 0.0, (), (finding,))

    def signals(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        """Which rows' breakdowns would have each signal. It takes far less time than explaining them."""
        batch = self.batch.take(rows)
        contributions = RATIOS.workings(batch)["contribution"].max(axis=1)
        by_metric = {metric.name: contributions[:, index] for index, metric in enumerate(self.stream.metrics)}
        return signals_among(by_metric, self._shares(batch, rows))

    def has_outgrown(self, rows: np.ndarray, earlier: Breakdown, times: float) -> np.ndarray:
        """Whether a metric that is a signal is so many times its earlier use, in an hour or a day."""
        used = {(term.window, term.metric): term.value for term in earlier.terms}
        before = [[used.get((window, metric.name), 0) for metric in self.stream.metrics] for window in WINDOWS]
        now = RATIOS.workings(self.batch.take(rows))
        outgrown = (now["value"] > times * np.array(before)) & (now["contribution"] >= LEAST_SIGNAL)
        return outgrown[:, [HOUR_WINDOW, DAY_WINDOW]].any(axis=(1, 2))

    def _shares(self, taken: Batch, rows: np.ndarray) -> dict[str, np.ndarray]:
        """Each detector's part in the blend."""
        rarities = {name: rarity[rows] for name, rarity in self.rarities.items()}
        parts = parts_of(taken.configuration.settings.blend, weights_of(taken.configuration), rarities)
        parts["patterns"] = np.maximum(parts["patterns"], demands_case(taken) * 10 ** self.cut[rows])
        total = sum(parts.values())
        return {name: part / np.where(total, total, 1) for name, part in parts.items()}

    def explain(self, row: int) -> Breakdown:
        one, configuration = self.batch.take(row), self.batch.configuration
        context, terms = one.inputs.context[0], RATIOS.terms(one)
        findings = [
            Finding(
                name,
                DETECTORS[name].label,
                float(risk_of(self.rarities[name][row])),
                float(share[0]),
                tuple(DETECTORS[name].reasons(one)),
            )
            for name, share in self._shares(one, np.array([row])).items()
        ]
        attenuation = ""
        if any(term.discount == "trusted" for term in terms):
            attenuation = (
                f"Its volume counts {configuration.settings.attenuation:.0%} less: it has "
                f"{context['history_days']:,} days of heavy use, nothing in how it connects is new, "
                "and it is within its own peak"
            )
        return Breakdown(
            time=int(context["clock"]),
            began=_began(terms, context, self.deltas["start"][row].as_py()),
            currency=unpack_currency(context["currency"]),
            history_days=int(context["history_days"]),
            score=sum(term.contribution for term in terms),
            terms=terms,
            findings=tuple(sorted(findings, key=lambda finding: -finding.share)),
            attenuation=attenuation,
        )


def _began(terms: tuple[Term, ...], context: np.void, event_start: int) -> int:
    """Windows are coarse. Where the signature has seen a run of strange events, that says when it started."""
    if context["evidence"][-1] < CLEAR_RUN:
        return began_at(terms, event_start)
    return min(event_start, max(int(context["run_began"]), event_start - DAY))


def score(
    stream: Stream, configuration: Configuration, profiles: np.ndarray, profile_of: np.ndarray, deltas: pa.Table
) -> Scored:
    """Updates the profiles in place. `profile_of` gives each delta's index among them."""
    return detect(Inputs.of(stream, profiles, profile_of, deltas), configuration)


def detect(inputs: Inputs, configuration: Configuration) -> Scored:
    """Profiles depend on no version, so several configurations can share one pass through them."""
    batch, weights = Batch(inputs, configuration), weights_of(configuration)
    silent = inputs.context["late"] | to_array(inputs.deltas["ignored"])
    scores, rarities = {}, {}
    for name in weights:
        knots = DETECTORS[name].knots(inputs.stream, configuration)
        scores[name] = np.where(silent, knots[0], DETECTORS[name].score(batch))
        rarities[name] = rarity_of(scores[name], knots)
    blended = blend(configuration.settings.blend, weights, rarities)
    rarity = rarity_of(blended, configuration.reference.knots.get(BLEND) or BLEND_PRIOR)
    codes, names = batch.segments
    cut = np.array([rarity_at(configuration.cut_for(name)) for name in names])[codes]
    rarity = np.where(demands_case(batch) & ~silent, np.maximum(rarity, cut + 1e-6), rarity)
    return Scored(batch, scores, rarities, rarity, cut)
