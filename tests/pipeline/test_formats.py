"""State of another format is refused in words, and the records wait for a release that reads it."""

from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from fraudui.alerts.models import Sighting
from fraudui.operations.findings import findings
from fraudui.pipeline import crowd
from fraudui.store import bulk
from fraudui.store.models import FailedWork
from fraudui.tuning.models import TrainedModel, Version
from scoring import models
from tests.pipeline.feeding import as_csv, feed, import_file, profiles, status
from tests.pipeline.weeks import HONEST


def other_profiles(_):
    bulk.execute("UPDATE store_profile SET state = set_byte(state, 0, 99)")


def longer_profiles(_):
    bulk.execute("UPDATE store_profile SET state = set_byte(state, 0, 99) || 'more'::bytea")


def other_crowd(_):
    bulk.execute("UPDATE store_crowdpart SET format = 99")
    crowd._copies.clear()


def other_models(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(models, "FORMAT", 99)
        model = TrainedModel.objects.create(stream="calls", payload=models.Models().to_bytes())
    Version.objects.update(model=model, created=timezone.now())


@pytest.mark.parametrize("change", [other_profiles, longer_profiles, other_crowd, other_models])
def test_an_import_and_the_status_page_name_both_formats(change, monkeypatch, tmp_path):
    feed(HONEST[:40])
    change(monkeypatch)
    before = profiles()
    (path := tmp_path / "calls.csv").write_text(as_csv(HONEST[40:80]))

    with pytest.raises(CommandError, match=r"have format 99, and this release reads \d+\. Upgrade") as refusal:
        import_file(path)

    assert status()["pending"] > 0
    assert before.items() <= profiles().items()
    assert not FailedWork.objects.exists()
    Sighting.objects.create(stream="calls", position=10**6, time=timezone.now() - timedelta(hours=1))
    assert str(refusal.value) in [finding.advice for finding in findings()]
