"""A challenger: tested on later events than it learned from, then trained again on all of them."""

from dataclasses import replace
from typing import Any

import numpy as np
import xgboost
from django.db import transaction

from fraudui.audit.actions import audit
from fraudui.console.models import Run
from fraudui.console.runs import report
from fraudui.console.studies.past import LEARNED_FROM, Past, standing_of
from fraudui.tuning.models import TrainedModel
from scoring.blend import weights_of
from scoring.configuration import Configuration
from scoring.detectors import BOOSTED
from scoring.features import features_of
from scoring.history import History
from scoring.learn.comparison import earlier_part, later_part
from scoring.learn.shortfall import Shortfall
from scoring.learn.training import train
from scoring.models import Models

CHALLENGER, IN_USE, NO_MODELS = "Challenger", "In use", "No models"


def study(run: Run) -> dict[str, Any]:
    past = Past(run)
    sample = past.sample(past.clock - LEARNED_FROM)
    report(run, "Training", 0.2)
    models = train(sample.history, past.live)
    if not models.trained:
        raise Shortfall(models.facts["shortfall"])
    facts = models.facts | {
        "since": int(sample.history.known[0]),
        "until": int(sample.history.known[-1]),
        "share": sample.draw.share,
        "detectors": list(models.trained),
        "shares": sorted(weights_of(Configuration(models=models)).items(), key=lambda each: -each[1]),
        "features": _features(past, models),
        **_validation(past, sample.history, models),
    }
    with transaction.atomic():
        report(run, "Saving", 1)
        model = TrainedModel.objects.create(stream=run.stream, payload=models.to_bytes(), facts=facts)
        audit(run.author, "model.trained", model.pk, stream=run.stream)
    return {"model": model.pk}


def _validation(past: Past, history: History, final: Models) -> dict[str, Any]:
    report(past.run, "Training without the later events", 0.5)
    split = later_part(history)
    earlier = train(earlier_part(history, split), past.live)
    if earlier.trained.keys() != final.trained.keys():
        return {"untested": f"Without the later events, there is too little to train on. {earlier.facts['shortfall']}"}
    sides = {CHALLENGER: past.calibrated(replace(past.live, models=earlier))}
    if champion := past.version and past.version.model:
        sides |= {IN_USE: past.live, NO_MODELS: past.calibrated(replace(past.live, models=Models()))}
    else:
        sides[NO_MODELS] = past.live
    test = past.contest(history, split, sides)
    # A model is no fair rival on events that it has learned from.
    rival = IN_USE if champion and champion.facts["until"] < split else NO_MODELS
    figures = test["sides"]
    verdict = {"rival": rival, "standing": standing_of(figures[CHALLENGER], figures[rival], test["incidents"])}
    seen = {"seen": IN_USE if champion and rival != IN_USE else ""}
    return {"test": test | seen | {"sides": list(figures.items())}, **verdict}


def _features(past: Past, models: Models) -> list[dict[str, Any]]:
    """With the share of XGBoost's gain that each has."""
    if BOOSTED.name not in models.trained:
        return [{"name": name, "gain": None} for model in models.trained.values() for name in model.features]
    names = list(features_of(past.stream))
    gains = xgboost.Booster(model_file=bytearray(models.trained[BOOSTED.name].booster)).get_score(
        importance_type="total_gain"
    )
    total = np.sum(list(gains.values()))
    found = [{"name": names[int(key.removeprefix("f"))], "gain": float(gain / total)} for key, gain in gains.items()]
    return sorted(found, key=lambda each: -each["gain"])
