"""What someone would write in place of the engine. Only scoring is timed, never fitting."""

import os

import joblib
import numpy as np
import pandas as pd
from river.anomaly import HalfSpaceTrees
from sklearn.ensemble import IsolationForest
from xgboost import XGBClassifier

from scoring.simulate import Simulation
from scoring.streams import Stream

WINDOWS = ("1h", "1D", "7D")
FAILED = ("failed", "unanswered", "failure", "declined")


class PandasPipeline:
    """Each account's rolling totals and their ratios to its past, then two models of 100 trees, blended by rank."""

    def __init__(self, stream: Stream, lessons: Simulation) -> None:
        self.stream = stream
        frame = lessons.records.to_pandas()
        features, fraud = self.features(frame), frame["id"].isin(lessons.fraud_ids.to_pylist())
        self.boosted = XGBClassifier(n_estimators=100, max_depth=5).fit(features, fraud)
        self.forest = IsolationForest(random_state=0).fit(features)

    def features(self, frame: pd.DataFrame) -> np.ndarray:
        amounts = {name: frame[name] for name in ("duration", "cost", "amount") if name in frame}
        events = pd.DataFrame({"events": 1.0, "failed": frame["status"].isin(FAILED).astype(float), **amounts})
        metrics = list(events)
        events = events.assign(account=pd.factorize(frame["account"])[0], time=frame["time"])
        events = events.sort_values(["account", "time"])
        by_account = events.set_index("time").groupby("account")[metrics]
        age = (events["time"] - events.groupby("account")["time"].transform("first")).dt.total_seconds().to_numpy()
        usual = by_account.cumsum().to_numpy() / (age[:, None] + 86_400)
        columns = [events[metrics].to_numpy(), events[["time"]].assign(time=events["time"].dt.hour).to_numpy()]
        for window in WINDOWS:
            totals = by_account.rolling(window).sum().to_numpy()
            columns += [totals, totals / (usual * pd.Timedelta(window).total_seconds() + 1)]
        features = np.empty((len(events), sum(each.shape[1] for each in columns)), np.float32)
        features[events.index] = np.hstack(columns)
        return features

    def risks(self, frame: pd.DataFrame) -> np.ndarray:
        features = self.features(frame)
        with joblib.parallel_config("threading", n_jobs=os.cpu_count()):
            strangeness = -self.forest.score_samples(features)
        scores = pd.DataFrame({"boosted": self.boosted.predict_proba(features)[:, 1], "forest": strangeness})
        return scores.rank(pct=True).mean(axis=1).to_numpy()

    def points(self, frame: pd.DataFrame) -> list[dict[str, float]]:
        """The same features for River, between 0 and 1 as it needs them. It gets them for nothing."""
        return pd.DataFrame(self.features(frame)).rank(pct=True).rename(columns=str).to_dict("records")


def half_space_trees(points: list[dict[str, float]]) -> list[float]:
    """With its defaults. It learns one point at a time, and so on one core."""
    model, scores = HalfSpaceTrees(seed=0), []
    for point in points:
        scores.append(model.score_one(point))
        model.learn_one(point)
    return scores
