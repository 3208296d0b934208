import csv
from collections import defaultdict

import pytest
from django.core.management import call_command

from fraudui.cases.models import Case, Touch
from fraudui.store.models import Event, Peak
from fraudui.tuning.models import Version
from scoring.csv_output import write_csv
from scoring.simulate import simulate
from tests.pipeline.feeding import import_file, open_cases, peaks, post, profiles, start_again, status
from tests.support.waiting import eventually

TRAFFIC = {
    "calls": (20, ["pbx_hack", "one_ring"]),
    "logins": (60, ["brute_force", "credential_stuffing"]),
    "payments": (100, ["stolen_card", "bust_out", "card_testing"]),
}


def records_of(stream):
    accounts, kinds = TRAFFIC[stream]
    return simulate(stream, accounts=accounts, days=21, seed=3, incidents=10, kinds=kinds, scale=(0.9, 1)).records


def written(path, records):
    with path.open("wb") as file:
        write_csv(records, file)
    return path


def pieces(folder, records, size):
    return [written(folder / f"{first}.csv", records[first : first + size]) for first in range(0, len(records), size)]


def outcome():
    return {"peaks": peaks(), "cases": open_cases(), "profiles": profiles()}


def check_backtest_agrees(stream, path, scores):
    call_command("backtest", str(path), f"--stream={stream}", "--region=GB", f"--scores={scores}")
    highest, queued = defaultdict(float), set()
    for event in csv.DictReader(scores.read_text().splitlines()):
        highest[event["account"]] = max(highest[event["account"]], float(event["risk"]))
        if event["queued"] == "true":
            queued.add(event["account"])

    names = dict(Event.objects.filter(stream=stream).values_list("account_key", "account"))
    stored = Peak.objects.filter(account_key__in=names).order_by("risk").values_list("account_key", "risk")
    assert {names[key]: risk for key, risk in stored} == pytest.approx(dict(highest), abs=1e-9)
    with_cases = set(Case.objects.filter(stream=stream, link="").values_list("account", flat=True))
    in_campaigns = set(Touch.objects.filter(case__stream=stream).values_list("account", flat=True))
    assert set() < with_cases <= queued <= with_cases | in_campaigns


def test_one_file_many_files_the_api_and_a_backtest_give_the_same_scores_and_cases(tmp_path, request):
    streams = {stream: records_of(stream) for stream in TRAFFIC}
    for stream, records in streams.items():
        path = written(tmp_path / f"{stream}.csv", records)
        import_file(path, stream)
        assert Version.objects.filter(stream=stream).count() > 1, "The traffic should cross a recalibration."
        check_backtest_agrees(stream, path, tmp_path / "scores.csv")
    from_one_file = outcome()

    start_again()
    for stream, records in streams.items():
        for path in pieces(tmp_path, records, 1999):
            import_file(path, stream)
    assert outcome() == from_one_file

    start_again()
    request.getfixturevalue("worker")
    for stream, records in streams.items():
        for path in pieces(tmp_path, records, 701):
            post(path.read_text(), stream)
    eventually(lambda: status()["pending"] == 0)
    assert outcome() == from_one_file
