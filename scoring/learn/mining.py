"""Association rules that end in fraud, over account-days whose usage is turned into yes/no items."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import fpgrowth

from scoring.clock import DAY
from scoring.columns import to_array
from scoring.configuration import Configuration
from scoring.engine import detect
from scoring.features import features_of
from scoring.history import History
from scoring.inputs import Inputs
from scoring.labelling import are, label_of, only
from scoring.learn.shortfall import Shortfall
from scoring.peaks import groups_of, highest_of
from scoring.rules import Clause, Rule
from scoring.streams import Stream

OF_THE_ACCOUNT = ("growth", "idle_days", "customer_all_accounts", "contact_overlap", "price", "over_high")
YOUNG_DAYS = 14
LEAST_SUPPORT, FEWEST_ACCOUNTS = 0.1, 3
MOST_ITEMS, MOST_RULES = 3, 12
LEAST_LIFT = 3
MINED_SHARE = 0.7
COMMON_ORIGIN = 0.25


@dataclass(frozen=True)
class Measures:
    support: float
    """The share of fraudulent account-days that the rule holds for."""
    confidence: float
    """The share of the account-days that it holds for that are fraudulent."""
    lift: float
    account_days: int
    """That it holds for."""

    @property
    def merit(self) -> float:
        """F1. By confidence alone, a rule that happens to fit a handful of days would come first."""
        return 2 * self.support * self.confidence / (self.support + self.confidence)


@dataclass(frozen=True)
class Mined:
    rule: Rule
    found: Measures
    later: Measures
    """On the days after those that it was mined from."""


@dataclass(frozen=True)
class Item:
    clause: Clause
    in_fraud: float
    in_the_rest: float


@dataclass(frozen=True)
class Mining:
    items: list[Item]
    rules: list[Mined]


def mine(
    history: History, configuration: Configuration, against: Literal["everyone", "nonpayers"] = "everyone"
) -> Mining:
    """Items are cut at the upper quartile of the comparison group. Raises Shortfall."""
    days, is_fraud = _days(history, configuration)
    accounts, time = to_array(days.deltas["account_key"]), to_array(days.deltas["until"])
    if len(np.unique(accounts[is_fraud])) < 2 * FEWEST_ACCOUNTS:
        raise Shortfall(f"Mining needs confirmed fraud on at least {2 * FEWEST_ACCOUNTS} accounts.")
    compared = ~is_fraud
    if against == "nonpayers":
        compared &= np.isin(accounts, to_array(only(history.labels, "nonpayment")["account_key"]))
        if not compared.any():
            raise Shortfall("No account with events has a nonpayment label to compare with.")
    earlier = time <= np.quantile(time[is_fraud], MINED_SHARE)
    clauses = _clauses(days, compared & earlier if (compared & earlier).any() else compared, is_fraud & earlier)
    holds = np.array([clause.holds(days) for clause in clauses]).T
    items = [
        Item(clause, held[is_fraud].mean(), held[compared].mean())
        for clause, held in zip(clauses, holds.T, strict=True)
    ]

    candidates = []
    for itemset in fpgrowth(pd.DataFrame(holds[is_fraud & earlier]), LEAST_SUPPORT, max_len=MOST_ITEMS)["itemsets"]:
        held = np.asarray(holds[:, sorted(itemset)].all(axis=1))
        found = _measures(held[earlier], is_fraud[earlier])
        if found.lift >= LEAST_LIFT and len(np.unique(accounts[held & is_fraud & earlier])) >= FEWEST_ACCOUNTS:
            candidates.append((found, sorted(itemset)))
    rules: list[Mined] = []
    explained = np.zeros(len(days), bool)
    # A rule that only finds the same days again is left out.
    for found, itemset in sorted(candidates, key=lambda each: (-each[0].merit, len(each[1]))):
        held = np.asarray(holds[:, itemset].all(axis=1))
        if len(rules) < MOST_RULES and (~explained[held & is_fraud & earlier]).mean() >= 0.25:
            explained |= held
            rule = Rule(f"Mined rule {len(rules) + 1}", tuple(clauses[index] for index in itemset))
            rules.append(Mined(rule, found, _measures(held[~earlier], is_fraud[~earlier])))
    return Mining(sorted(items, key=lambda item: item.in_the_rest - item.in_fraud), rules)


def _days(history: History, configuration: Configuration) -> tuple[Inputs, np.ndarray]:
    """Each account-day at its highest risk, and whether that event is fraudulent."""
    parts, scores = [], []
    for _, inputs in history.batches():
        score = detect(inputs, configuration).score
        parts.append(inputs.take(peaks := _peaks(inputs, score)))
        scores.append(score[peaks])
    days = Inputs.joined(parts)
    days, labels = days.take(_peaks(days, np.concatenate(scores))), only(history.labels, "fraud", "legit")
    return days, are(labels, "fraud")[label_of(days.deltas, labels)]


def _peaks(inputs: Inputs, scores: np.ndarray) -> np.ndarray:
    return highest_of(
        scores, groups_of(to_array(inputs.deltas["account_key"]), to_array(inputs.deltas["until"]) // DAY)
    )


def _usage_features(stream: Stream) -> list[str]:
    names = (
        name
        for name in features_of(stream)
        if name.startswith("share_") or name.endswith("_day") or name in OF_THE_ACCOUNT
    )
    return list(names)


def _clauses(days: Inputs, compared: np.ndarray, is_fraud: np.ndarray) -> list[Clause]:
    names = _usage_features(days.stream)
    quartiles = np.quantile(days.matrix(tuple(names))[:, compared], 0.75, axis=1)
    clauses = [Clause(name, ">", float(f"{cut:.2g}")) for name, cut in zip(names, quartiles, strict=True)]
    place = "origin" if "origin" in days.stream.fields else "country"
    places = days.deltas[place].to_pandas()
    common = places[is_fraud].value_counts().pipe(lambda counts: counts[counts >= LEAST_SUPPORT * is_fraud.sum()]).index
    unusual = [value for value in common if (places[compared] == value).mean() < COMMON_ORIGIN]
    return [*clauses, Clause("history_days", "<", YOUNG_DAYS), *(Clause(place, "is", value) for value in unusual)]


def _measures(held: np.ndarray, is_fraud: np.ndarray) -> Measures:
    both = int((held & is_fraud).sum())
    confidence = both / max(int(held.sum()), 1)
    lift = confidence * len(held) / max(int(is_fraud.sum()), 1)
    return Measures(both / max(int(is_fraud.sum()), 1), confidence, lift, int(held.sum()))
