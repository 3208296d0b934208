import io
import shutil
from contextlib import suppress
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from fraudui.alerts.models import Sighting
from fraudui.audit.actions import audit
from fraudui.ingest.models import Source
from fraudui.operations import tasks
from fraudui.operations.models import Heartbeat
from tests.cases.pages import Page
from tests.pipeline.feeding import post
from tests.pipeline.weeks import HONEST
from tests.users.cast import signed_in

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def running_workers(db, settings):
    settings.LEAST_FREE_BYTES = 1
    tasks.beat()
    tasks.slow_beat()


def diagnosis():
    """The doctor's lines, all of which the page must have too, and whether it ended well."""
    output, well = io.StringIO(), False
    with suppress(CommandError):
        call_command("doctor", stdout=output)
        well = True
    page = Page(signed_in("lead").get("/system/status/")).text
    lines = [" ".join(line.split()) for line in output.getvalue().splitlines()]
    assert [line for line in lines if line.split()[1] not in page] == []
    return "\n".join(lines), well


def test_a_running_install_is_well_though_warned_of_having_no_backup():
    text, well = diagnosis()
    assert well
    assert "fine Workers Answered" in text
    assert "warning Backup" in text


def test_a_backup_job_that_has_stopped_is_warned_of(monkeypatch):
    audit(None, "backup.made", "nightly.zip")
    assert "fine Backup" in diagnosis()[0]
    later = timezone.now() + timedelta(days=9)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert "warning Backup The last was made 1 week ago" in diagnosis()[0]


def test_silent_workers_are_a_problem():
    Heartbeat.objects.update(time=timezone.now() - timedelta(minutes=10))
    text, well = diagnosis()
    assert not well
    assert "problem Workers None has answered for 10 minutes" in text


def test_records_that_wait_long_are_a_problem():
    post(HONEST[:3])
    assert diagnosis()[1]
    Sighting.objects.update(time=timezone.now() - timedelta(minutes=6))
    text, well = diagnosis()
    assert not well
    assert "problem Calls Events stored: 0. Waiting to be scored: 3, for 6 minutes" in text


@pytest.mark.parametrize(("share_of_free", "level"), [(0.01, "fine"), (0.5, "warning"), (2, "problem")])
def test_the_disk_warns_well_before_records_are_refused(settings, share_of_free, level):
    settings.EMBEDDED_DATABASE, settings.LEAST_FREE_BYTES = True, shutil.disk_usage(settings.HOME).free * share_of_free
    assert f"{level} Disk" in diagnosis()[0]


def test_a_source_in_trouble_is_named():
    Source.objects.create(name="branch-pbx", refused=timezone.now(), refusal="It has no time column.")
    (line,) = [line for line in diagnosis()[0].splitlines() if line.startswith("warning Sources")]
    assert "branch-pbx" in line
