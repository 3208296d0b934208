"""From a history to models with their ranks and their shares in the blend."""

from dataclasses import replace

import numpy as np

from scoring.clock import DAY
from scoring.columns import to_array
from scoring.configuration import Configuration
from scoring.detectors import BOOSTED, DETECTORS, FOREST
from scoring.engine import detect
from scoring.hashing import chances
from scoring.history import History
from scoring.labelling import covered, on_labelled_days, only
from scoring.learn.evaluation import incidents_of
from scoring.learn.examples import AFTERMATH, Examples, examples_of
from scoring.learn.fitting import fit_boosted, fit_forest
from scoring.learn.growth import grown
from scoring.learn.shares import fit_shares
from scoring.learn.shortfall import FEWEST_INCIDENTS
from scoring.models import Model, Models
from scoring.peaks import groups_of, highest_of
from scoring.profile.baselines import SETTLED_DAYS
from scoring.reference import observed_knots, rarity_of, rising

FEWEST_EXAMPLES = 1_000
FEWEST_REFERENCE_DAYS, PLENTY_OF_DAYS = 100, 4_000
HELD_OUT = 1 / 3
UNREPORTED_FRAUD = 4.0
PROBE = "probe"


def train(history: History, configuration: Configuration) -> Models:
    """Trains what it can: XGBoost needs incidents, and the forest only traffic. `facts` says what is left out.

    No model learns from the honest days of a third of the accounts. Those give its ranks.
    """
    untrained, stream = replace(configuration, models=Models()), history.stream
    if len(history.deltas) < FEWEST_EXAMPLES:
        return Models(
            facts={
                "shortfall": f"Training needs {FEWEST_EXAMPLES:,} {stream.name}, and there are {len(history.deltas):,}."
            }
        )
    examples, incident_of = examples_of(history, untrained)
    incidents = len(np.unique(examples.accounts[examples.is_fraud]))
    facts = {
        "events": len(history.deltas),
        "incidents": incidents,
        "legit": len(only(history.labels, "legit")),
        "shortfall": "",
    }
    honest = examples.is_random & ~_is_held_out(examples.accounts)
    fitted = {FOREST.name: fit_forest(stream, examples, honest)} if honest.sum() >= FEWEST_EXAMPLES / 4 else {}
    if incidents >= FEWEST_INCIDENTS and fitted:
        examples = Examples.joined([examples, *grown(history, incident_of)])
        held_out = _is_held_out(examples.accounts)
        fitted[BOOSTED.name] = fit_boosted(stream, examples, ~held_out | examples.is_fraud)
        # The shares need incidents that the model has not seen, so a second one does without them.
        fitted[PROBE] = fit_boosted(stream, examples, ~held_out)
    else:
        facts["shortfall"] = (
            f"XGBoost needs confirmed fraud on {FEWEST_INCIDENTS} accounts, and there is some on {incidents}."
        )
    return _ranked(history, untrained, fitted, facts)


def _is_held_out(accounts: np.ndarray) -> np.ndarray:
    return chances(accounts, 0) < HELD_OUT


def _ranked(history: History, untrained: Configuration, fitted: dict[str, Model], facts: dict[str, object]) -> Models:
    unseen = History(history.stream, history.deltas.filter(_is_held_out(to_array(history.deltas["account_key"]))))
    scores = _scores(unseen, untrained, fitted)
    accounts, days = to_array(unseen.deltas["account_key"]), to_array(unseen.deltas["until"]) // DAY
    fraud = only(history.labels, "fraud")
    doubtful = np.isin(accounts, accounts[scores.pop("blend") > UNREPORTED_FRAUD]) | on_labelled_days(
        accounts, days, fraud, AFTERMATH
    )
    rows = np.flatnonzero(~doubtful & (scores.pop("history_days") >= SETTLED_DAYS))
    if len(np.unique(groups_of(accounts[rows], days[rows]))) > PLENTY_OF_DAYS:
        # Links and profiles fill as an install ages, so the later days are more like those to come.
        rows = rows[days[rows] >= np.median(days[rows])]
    group = groups_of(accounts[rows], days[rows])
    if group.max(initial=0) < FEWEST_REFERENCE_DAYS:
        return Models(facts=facts | {"shortfall": "Ranking a model needs more accounts with over a week of history."})
    for name, model in fitted.items():
        peaks = scores[name][rows[highest_of(scores[name][rows], group)]]
        fitted[name] = replace(model, knots=rising(observed_knots(peaks, 2.7)))
        scores[name] = rarity_of(scores[name], fitted[name].knots)
    if fitted.pop(PROBE, None) is None:
        return Models(fitted, facts=facts)

    scores[BOOSTED.name] = scores.pop(PROBE)
    incidents = incidents_of(fraud)
    rows, incident = covered(accounts, to_array(unseen.deltas["start"]), incidents)
    incident = np.unique(incident, return_inverse=True)[1]
    # A detector with no list or rule to go by yet has not been put to the test.
    tested = {name: score[rows[highest_of(score[rows], incident)]] for name, score in scores.items() if score.any()}
    built_in = {name: DETECTORS[name].share for name in tested}
    shares = {name: share * sum(built_in.values()) for name, share in fit_shares(tested, built_in).items()}
    return Models(fitted, shares, facts)


def _scores(history: History, untrained: Configuration, fitted: dict[str, Model]) -> dict[str, np.ndarray]:
    """For each delta: the models' scores, the other detectors' rarities and their blend, and the account's age."""
    parts = []
    for _, inputs in history.batches():
        scored = detect(inputs, untrained)
        part = {"blend": scored.score, "history_days": inputs.context["history_days"].copy(), **scored.rarities}
        for name, model in fitted.items():
            part[name] = (FOREST if name == FOREST.name else BOOSTED).predict(model, inputs.matrix(model.features))
        parts.append(part)
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
