"""The Fraud Detection Handbook's transactions (Le Borgne, Siblini, Lebichot and Bontempi), by its chapter 3 protocol.

Labels come a week late. The test week is 8 to 14 August 2018, and leaves out cards already known to be compromised.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.traffic import csv_of, labels_of, records_of
from scoring.backtest import backtest
from scoring.detectors import DETECTORS
from scoring.learn.evaluation import average_precision
from scoring.reading import Reading
from scoring.streams import PAYMENTS

DELAY = pd.Timedelta(days=7)
TRAINING_WEEK = pd.Timestamp("2018-07-25")
TEST_WEEK = pd.Timestamp("2018-08-08")


def transactions(folder: Path, test_week: pd.Timestamp) -> pd.DataFrame:
    """`folder` has the Handbook's daily files. They are pickles, so use only a copy that you trust."""
    days = [path for path in sorted(folder.glob("2018-*.pkl")) if pd.Timestamp(path.stem) < test_week + DELAY]
    rows = pd.concat(pd.read_pickle(path) for path in days)
    names = {"TRANSACTION_ID": "id", "CUSTOMER_ID": "account", "TERMINAL_ID": "merchant"}
    table = rows[list(names)].rename(columns=names).astype(str)
    return table.assign(time=rows["TX_DATETIME"], amount=rows["TX_AMOUNT"], fraud=rows["TX_FRAUD"] == 1).reset_index(
        drop=True
    )


def average_precisions(rows: pd.DataFrame, test_week: pd.Timestamp = TEST_WEEK) -> dict[str, float | None]:
    frauds = rows[rows["fraud"]]
    # The protocol gives a day's labels all at once, when a whole week has passed since that day.
    known_at = frauds["time"].dt.floor("D") + DELAY + pd.Timedelta(days=1, microseconds=-1)
    labels = pa.table({"label": ["fraud"] * len(frauds), "id": frauds["id"], "known_at": known_at})
    file = csv_of(pa.Table.from_pandas(rows.drop(columns="fraud")))
    records = records_of(file, Reading(stream="payments", timezone="UTC"))
    result = backtest(PAYMENTS, records, labels_of(labels), test_week.value // 1000)

    test = rows[rows["time"] >= test_week]
    since_training = frauds["time"] >= test_week - (TEST_WEEK - TRAINING_WEEK)
    compromised = known_at[since_training].groupby(frauds["account"]).min().reindex(test["account"])
    test = test[~(compromised.to_numpy() < test["time"].to_numpy())]
    scores = result.events.to_pandas().set_index("id").loc[test["id"]]
    return {
        name: average_precision(np.nan_to_num(scores[name].to_numpy()), test["fraud"].to_numpy())
        for name in ("risk", *DETECTORS)
    }
