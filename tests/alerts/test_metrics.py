import re
from datetime import timedelta
from pathlib import Path

import pytest
import yaml
from django.core.management import CommandError, call_command
from prometheus_client.openmetrics.parser import text_string_to_metric_families

from fraudui.alerts.metrics.readings import GAUGES
from fraudui.cases.models import Case
from fraudui.store import log
from fraudui.store.models import LogEntry
from tests.alerts.targets import close, opened_case
from tests.cases.traffic import NIGHT
from tests.users.cast import with_token

pytestmark = pytest.mark.django_db


def samples(text, name, **labels):
    """The parser is strict about the order of series and of their points."""
    found = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return [each for each in found if each.name == f"fraudui_{name}" and labels.items() <= each.labels.items()]


def test_a_scrape_has_the_lag_the_queue_and_top_risks_but_no_customer_data(later, django_assert_max_num_queries):
    cases = [opened_case(f"secret {place}", risk=99.9 + place / 1000, customer="secret") for place in range(13)]
    close(cases.pop(), "fraud")
    log.append("calls", LogEntry.Kind.RECORDS, size=7)
    prometheus = with_token("ingest")
    assert 'fraudui_open_cases{stream="logins"} 0' in prometheus.get("/metrics").text
    later(days=2)
    with django_assert_max_num_queries(14):
        text = prometheus.get("/metrics", headers={"Accept": "application/openmetrics-text; version=1.0.0"}).text

    def value(name):
        return samples(text, name, stream="calls")[0].value

    assert (value("open_cases"), value("overdue_cases"), value("top_risk")) == (12, 12, cases[-1].risk)
    assert (value("pending_records"), value("pipeline_lag_seconds") // 86400) == (8, 2)
    assert {each.labels["case"] for each in samples(text, "case_risk")} == {str(case.pk) for case in cases[2:]}
    assert "secret" not in text


def test_a_past_period_shows_each_moment_as_it_was(tmp_path):
    rising, decided = opened_case(risk=99.91), close(opened_case(risk=99.92), "legit")
    first = rising.evidence.get()
    rising.evidence.create(version=first.version, time=NIGHT + timedelta(hours=2), risk=99.99, breakdown={})
    Case.objects.filter(pk=decided.pk).update(decided=NIGHT + timedelta(minutes=30))
    path = tmp_path / "night.om"
    call_command("metrics", "--since=2019-03-25T01:00Z", "--until=2019-03-25T04:00Z", "--step=3600", f"--output={path}")
    queue = samples(path.read_text(), "open_cases", stream="calls")
    assert [(float(each.timestamp) - NIGHT.timestamp(), each.value) for each in queue] == [
        (-3600, 0),
        (0, 2),
        (3600, 1),
        (7200, 1),
    ]
    assert [each.value for each in samples(path.read_text(), "top_risk", stream="calls")] == [0, 99.92, 99.91, 99.99]
    with pytest.raises(CommandError, match="longer --step"):
        call_command("metrics", "--since=2019-03-25", "--step=1")


def test_the_example_rules_use_only_metrics_that_exist():
    (group,) = yaml.safe_load((Path(__file__).parents[2] / "docs/prometheus-rules.yml").read_text())["groups"]
    used = {name for rule in group["rules"] for name in re.findall(r"fraudui_(\w+)", rule["expr"])}
    assert used
    assert used <= set(GAUGES)
