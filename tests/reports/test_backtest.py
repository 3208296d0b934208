import csv
import re

import pytest
from django.core.management import CommandError, call_command

from tests.scoring.engine.traffic import DAYS, SOMALIA, as_csv, at, call, town

MARKUP = "<b>[red]home"


@pytest.fixture
def backtest(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    hack = [call("home 1", at(DAYS, 2, nth * 1000), f"{SOMALIA}550001", 900, 1, id=f"hack {nth}") for nth in range(10)]
    rows = [row | {"account": MARKUP if row["account"] == "home 2" else row["account"]} for row in town(8) + hack]
    (tmp_path / "calls.csv").write_text(as_csv(rows))

    def run(labels, *options):
        (tmp_path / "labels.csv").write_text(as_csv([{"label": "fraud"} | each for each in labels]))
        call_command(
            "backtest", "calls.csv", "--stream=calls", "--region=US", "--currency=USD", "--labels=labels.csv", *options
        )
        return capsys.readouterr()

    return run


def test_it_says_what_became_of_each_incident(backtest, tmp_path):
    periods = [{"account": account, "start": at(DAYS), "end": at(DAYS + 1)} for account in ("home 1", MARKUP, "nobody")]
    output, warnings = backtest(periods, "--scores=scores.csv")

    # The second call opens the case as it ends. The other eight cost $15 each.
    assert re.search(r"Blend +50% \(1 of 2\) +0\.00 +100% +0\.\d+ +32 min +\$120\.\d\d\n", output)
    assert re.search(r"home 1 .* caught +top 0\.0+\d+%, rank 1\n", output)
    assert re.search(rf"{re.escape(MARKUP)} .* below the cut +top \d+%, rank \d+\n", output)
    assert re.search(r"nobody .* without data\n", output)
    assert "lower bound" in output
    assert "No events for 1 of the 3 labelled accounts" in warnings
    report = (tmp_path / "backtest-report.html").read_text()
    assert "&lt;b&gt;[red]home" in report
    assert MARKUP not in report
    assert not re.search(r"<script[^>]* src=", report)
    queued = [row["id"] for row in csv.DictReader((tmp_path / "scores.csv").open()) if row["queued"] == "true"]
    assert {f"hack {nth}" for nth in range(1, 10)} <= set(queued)


def test_labels_of_an_accounts_single_events_are_one_incident(backtest):
    output, warnings = backtest([{"id": f"hack {nth}"} for nth in range(11)], "--train-until", "2025-04-01")

    assert re.search(r"Blend +100% \(1 of 1\) +0\.00 +100% +1\.000", output)
    assert "Left out 1 label with an id that no event has" in warnings


@pytest.mark.parametrize("time", ["1999-01-01", "2999-01-01"])
def test_a_training_time_outside_the_records_is_pointed_out(backtest, time):
    assert "--train-until" in backtest([{"id": "hack 1"}], "--train-until", time).err


@pytest.mark.parametrize(
    ("option", "message"),
    [("--train-until=soon", "takes a time such as"), ("--scores=calls.csv", "one of the files to read")],
)
def test_a_bad_option_is_named(backtest, option, message):
    with pytest.raises(CommandError, match=message):
        backtest([{"id": "hack 1"}], option)
