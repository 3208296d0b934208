import json
import stat
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command

from fraudui.cases.actions import decide
from fraudui.cases.models import Case
from fraudui.users.actions import issue_token
from tests.alerts.targets import add_target
from tests.cases import traffic
from tests.operations.contents import database_of, structure, tables
from tests.pipeline.feeding import feed, import_file, post, settle
from tests.pipeline.weeks import ATTACK, HONEST, later
from tests.users.cast import user


@pytest.fixture
def backup(transactional_db, tmp_path):
    user("lead")
    call_command("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_a_restored_home_equals_the_original_and_scores_on_as_it_would(database_url, installation, tmp_path):
    feed([*HONEST, *ATTACK, HONEST[0] | {"time": "never"}])
    feed(traffic.payments(), "payments")
    decide(Case.objects.get(stream="calls").pk, user("analyst"), "fraud", note="Zoë's PBX")
    settle()
    add_target("webhook", "http://localhost/hook", paused="on")
    issue_token(user("lead"))
    post(later(ATTACK, days=1))  # still waiting to be scored
    call_command("backup", tmp_path)
    (file,) = tmp_path.glob("fraudui-*.zip")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    installation("restore", file)

    assert (installation.home / "secret-key").read_text() == str(settings.SECRET_KEY)
    with database_of(installation) as restored_url:
        original, restored = tables(database_url), tables(restored_url)
        for held, last_deed in (original, "backup.made"), (restored, "backup.restored"):
            held["audit_auditentry"].remove(next(row for row in held["audit_auditentry"] if last_deed in row))
        assert len(original["store_event"]) == len(HONEST + ATTACK + traffic.payments())
        assert restored == original
        assert structure(restored_url) == structure(database_url)

        more = traffic.write(tmp_path / "more.csv", later(HONEST[-3:], days=3))
        installation("import", more, "--stream=calls", "--region=GB")
        import_file(more)
        assert tables(restored_url)["store_peak"] == tables(database_url)["store_peak"] != original["store_peak"]


def test_restoring_never_replaces_data(backup, database_url):
    before = tables(database_url)
    with pytest.raises(CommandError, match="already has data"):
        call_command("restore", backup)
    assert tables(database_url) == before


def test_a_backup_that_cannot_be_used_is_refused_in_words(backup, tmp_path, monkeypatch):
    whole = backup.read_bytes()
    (tmp_path / "cut").write_bytes(whole[:-1000])
    (tmp_path / "altered").write_bytes(whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:])
    with ZipFile(backup) as old, ZipFile(tmp_path / "newer", "w") as new:
        manifest = json.loads(old.read("manifest.json")) | {"migrations": [["store", "9999_of_the_future"]]}
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "manifest.json" else old.read(name))
    monkeypatch.setenv("FRAUDUI_SECRET_KEY", "another")
    expected = {
        "cut": "damaged",
        "altered": "damaged",
        "newer": "Upgrade",
        "no": "Cannot read",
        backup: "not the key",
    }
    for name, message in expected.items():
        with pytest.raises(CommandError, match=message):
            call_command("restore", tmp_path / name)


def test_a_backup_replaces_no_file_and_a_failed_one_leaves_none(backup, tmp_path, monkeypatch):
    with pytest.raises(CommandError, match="exists"):
        call_command("backup", backup)
    monkeypatch.setenv("PGOPTIONS", "-c no_such_setting=1")
    with pytest.raises(CommandError, match="no_such_setting"):
        call_command("backup", tmp_path / "second.zip")
    assert list(tmp_path.iterdir()) == [backup]


def test_a_folder_that_is_missing_does_not_become_the_name_of_a_file(database_url, tmp_path):
    with pytest.raises(CommandError, match=r"Cannot write .*No such file"):
        call_command("backup", f"{tmp_path}/unmounted/")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["backup", "doctor", "prune", "retry", "erase 100 --stream=calls --yes"])
def test_the_wrong_home_is_not_looked_after_as_an_empty_one(command, settings, tmp_path):
    settings.HOME, settings.EMBEDDED_DATABASE = tmp_path / "mistyped", True
    with pytest.raises(CommandError, match="Check FRAUDUI_HOME"):
        call_command(*command.split())
    assert not settings.HOME.exists()
