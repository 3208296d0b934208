"""Prometheus's own checker, on the example rules and on what fraudui writes."""

import json
import subprocess
from pathlib import Path

import pytest
from django.core.management import call_command
from prometheus_client.parser import text_string_to_metric_families

from fraudui.alerts.metrics.readings import GAUGES
from fraudui.alerts.models import Target
from fraudui.store import log
from fraudui.store.models import LogEntry
from tests.alerts.promtool import find_promtool
from tests.alerts.targets import opened_case
from tests.users.cast import with_token

pytestmark = pytest.mark.django_db
RULES = Path(__file__).parents[2] / "docs/prometheus-rules.yml"


@pytest.fixture(scope="module")
def promtool():
    program = find_promtool() or pytest.skip("promtool is not on the PATH, and apt could not fetch it.")

    def run(*arguments, given=None):
        done = subprocess.run([program, *arguments], input=given, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def neglected(later):
    """A scrape of an install that nobody has looked at for two days."""
    case = opened_case(risk=99.995)
    Target.objects.create(name="unused", topics=[])
    log.append("calls", LogEntry.Kind.RECORDS, size=7)
    prometheus = with_token("ingest")
    prometheus.get("/metrics")
    later(days=2)
    return case, prometheus.get("/metrics").text


def test_a_scrape_with_every_gauge_passes_the_linter(promtool, neglected):
    _, scrape = neglected
    assert all(f"\nfraudui_{name}{{" in scrape for name in GAUGES)
    promtool("check", "metrics", given=scrape)


def test_the_example_rules_fire_on_a_real_scrape_and_only_where_they_should(promtool, neglected, tmp_path):
    case, scrape = neglected
    series = [
        {"series": series_of(sample.name, sample.labels), "values": f"{sample.value:f}+0x70"}
        for family in text_string_to_metric_families(scrape)
        for sample in family.samples
    ]
    firing = {
        "expr": 'count by (alertname, stream, case) (ALERTS{alertstate="firing"})',
        "eval_time": "70m",
        "exp_samples": [
            {"labels": series_of("", {"alertname": f"Fraudui{name}", "stream": "calls", **more}), "value": 1}
            for name, more in [("ScoringStalled", {}), ("CasesOverdue", {}), ("HighRiskUndecided", {"case": case.pk})]
        ],
    }
    test = {"interval": "1m", "input_series": series, "promql_expr_test": [firing]}
    (path := tmp_path / "test.yml").write_text(json.dumps({"rule_files": [str(RULES)], "tests": [test]}))
    promtool("check", "rules", RULES)
    promtool("test", "rules", path)


def test_a_past_period_loads_into_prometheus(promtool, tmp_path):
    opened_case()
    path = tmp_path / "night.om"
    call_command("metrics", "--since=2019-03-25T02:00Z", "--until=2019-03-25T03:00Z", f"--output={path}")
    promtool("tsdb", "create-blocks-from", "openmetrics", path, tmp_path / "data")
    (block,) = (json.loads(each.read_text()) for each in tmp_path.glob("data/*/meta.json"))
    assert block["stats"]["numSamples"] == path.read_text().count("\nfraudui_") > 0


def series_of(name, labels):
    return name + "{" + ",".join(f'{label}="{value}"' for label, value in labels.items()) + "}"
