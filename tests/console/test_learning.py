"""One small simulated install, since loading it costs more than any check."""

import json
from datetime import date, timedelta

import pytest

from fraudui.cases.models import Case
from fraudui.console import upkeep
from fraudui.console.models import Run, SpotCheck
from fraudui.labels.models import Label
from fraudui.store.models import Peak
from fraudui.tuning.models import TrainedModel, Version
from fraudui.tuning.queries import drafted_choices, live_choices
from scoring.clock import DAY, to_datetime, to_micros
from scoring.simulate import simulate
from tests.console.leading import Lead
from tests.pipeline.feeding import as_csv, feed, settle
from tests.users.cast import with_token


@pytest.mark.django_db(transaction=True)
def test_labels_become_models_weights_rules_and_an_estimate_of_what_is_missed(subtests):
    run = simulate("payments", accounts=250, days=30, seed=3, incidents=40, kinds=["stolen_card", "card_testing"])
    records = run.records.to_pylist()
    feed(records[:-200], "payments")
    upkeep.start_what_is_due()
    assert not Run.objects.exists(), "There is no label to learn from."
    with_token("lead").post("/api/v1/labels/?stream=payments", as_csv(run.labels().to_pylist()), "text/csv")
    settle("payments")
    for check in weekly_training, suggested_weights, mined_rules, suggested_segments, audit_sample:
        with subtests.test(check.__name__):
            check()

    Lead(f"/learning/payments/models/{TrainedModel.objects.get().pk}/").press("Promote")
    assert drafted_choices("payments").settings.rules and not live_choices("payments").settings.rules
    assert not Peak.objects.filter(xgboost__gte=0).exists()
    feed(records[-200:], "payments")
    assert Peak.objects.filter(xgboost__gte=0).exists()


def weekly_training():
    upkeep.start_what_is_due()
    lead = Lead("/learning/payments/").wait()
    model = TrainedModel.objects.get()
    assert f"Model {model.pk} Challenger" in lead.read() and not Version.objects.filter(model=model).exists()
    facts = model.facts
    assert 20 < facts["incidents"] <= Label.objects.count()
    later = Label.objects.filter(start__gte=to_datetime(facts["test"]["since"]))
    assert 0 < facts["test"]["incidents"] <= later.count() < facts["incidents"] / 2
    assert sum(feature["gain"] for feature in facts["features"]) == pytest.approx(1)
    assert "No models" in lead.open(lead.link("tbody")).read("table")

    Run.objects.update(created=model.created - timedelta(days=8))
    upkeep.start_what_is_due()
    assert Run.objects.count() == 1, "No label has come since."


def suggested_weights():
    lead = Lead("/tuning/payments/").press("Suggest weights").wait()
    assert "which the fit did not see" in lead.read()
    result = Run.objects.get(kind="weights").result
    assert 20 < result["incidents"] + result["test"]["incidents"] <= Label.objects.count()
    lead.press("Use in the draft")
    assert drafted_choices("payments").settings.weights == result["weights"] != {}


def mined_rules():
    lead = Lead("/learning/payments/rules/").press("Mine rules").wait()
    best = Run.objects.get(kind="mining").result["rules"][0]
    assert best["later"]["lift"] > 3
    rest, fraud = json.loads(lead.soup.select_one("[data-figure]")["data-figure"])["data"]
    assert fraud["x"][-1] > 2 * rest["x"][-1]
    lead.press("Add to draft")
    assert [vars(each) for each in drafted_choices("payments").settings.rules[0].clauses] == best["rule"]["clauses"]


def suggested_segments():
    lead = Lead("/tuning/payments/segments/").press("Preview and suggest").wait()
    first = Run.objects.get(kind="segments").result["suggested"][0]
    lead.press("Add to draft").wait()
    assert f"{first['rule']['name']} {first['accounts']} " in lead.read("#preview")


def audit_sample():
    lead = Lead("/learning/payments/sample/").press("Draw a sample").wait()
    checks = list(SpotCheck.objects.order_by("pk"))
    in_cases = {
        (case.account_key, day)
        for case in Case.objects.all()
        for day in range(to_micros(case.start) // DAY, to_micros(case.end) // DAY + 1)
    }
    assert len(checks) > 20 and not in_cases & {
        (each.account_key, (each.day - date(1970, 1, 1)).days) for each in checks
    }
    first_of = {check.band: place for place, check in reversed(list(enumerate(checks)))}
    lead.press("Legit", nth=first_of[0]).press("Legit", nth=first_of[1]).press("Legit", nth=first_of[2])
    assert "About 0 95% interval: 0 to" in lead.read("#estimate")
    assert f"About {checks[0].round.sizes[2]} 95%" in lead.press("Fraud", nth=first_of[2]).read("#estimate")
    given = Label.objects.standing().filter(source="audit").values_list("label", flat=True)
    assert sorted(given) == ["fraud", "legit", "legit"]
