"""Every release must open the databases in `stored/`, migrate them, and score on from their state."""

import csv
import io
from datetime import timedelta
from pathlib import Path

import psycopg
import pytest

from tests.operations.contents import database_of
from tests.operations.make_stored_database import LISTED_MERCHANT, STREAM, WAITING_IN_LOG
from tests.pipeline.feeding import as_csv

STORED = sorted((Path(__file__).parent / "stored").glob("*.zip"))
QUIET_AND_ACTIVE = """
    SELECT account, max(currency), (SELECT clock FROM store_sequencer) FROM store_event
    WHERE account_key NOT IN (SELECT account_key FROM cases_case UNION SELECT account_key FROM cases_touch)
    GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1"""
DECIDED = "SELECT id, account, risk, verdict FROM cases_case WHERE verdict <> '' ORDER BY verdict"
COUNTS = """SELECT (SELECT count(*) FROM store_event), (SELECT count(*) FROM store_shardbatch),
                   (SELECT count(*) FROM store_failedwork)"""


def test_a_database_is_stored():
    assert STORED


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.stem)
def test_a_stored_database_is_migrated_and_scores_on(stored, installation, tmp_path):
    installation("restore", stored)

    with database_of(installation) as url, psycopg.connect(url, autocommit=True) as database:
        decided, (events, batches, _) = database.execute(DECIDED).fetchall(), database.execute(COUNTS).fetchone()
        assert [verdict for *_, verdict in decided] == ["fraud", "legit"]
        assert batches
        account, currency, clock = database.execute(QUIET_AND_ACTIVE).fetchone()
        payment = {"account": account, "amount": 900, "currency": currency, "merchant": LISTED_MERCHANT}
        spree = [
            payment | {"id": f"new {n}", "time": (clock + timedelta(days=1, minutes=n)).isoformat()} for n in range(9)
        ]
        (path := tmp_path / "more.csv").write_text(as_csv(spree))

        installation("import", path, f"--stream={STREAM}")

        assert database.execute(COUNTS).fetchone() == (events + WAITING_IN_LOG + len(spree), 0, 0)
        assert database.execute(DECIDED).fetchall() == decided
        query = "SELECT breakdown FROM cases_evidence JOIN cases_case c ON c.id = case_id WHERE account = %s"
        (breakdown,) = database.execute(query, [account]).fetchall()[-1]
        assert breakdown["history_days"] > 10, "The stored profile should have been used."
        assert {"lists", "xgboost", "forest"} <= {finding["detector"] for finding in breakdown["findings"]}
        incidents = csv.DictReader(io.StringIO(installation("export", "incidents").stdout))
        assert ("fraud", decided[0][1]) in [(each["label"], each["account"]) for each in incidents]
