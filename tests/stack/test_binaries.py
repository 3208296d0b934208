import pytest
from django.core.management import CommandError

from fraudui.stack import binaries, conda


@pytest.fixture
def offline(settings, tmp_path, monkeypatch):
    """An empty cache, a channel with nothing in it, and a PATH of one directory, which is returned."""
    settings.CACHE = tmp_path / "cache"
    settings.CONDA_CHANNEL = (tmp_path / "channel").as_uri()
    settings.SYSTEM_SERVERS = False
    monkeypatch.setattr(conda, "is_root", lambda: False)  # or root would use the machine's shared cache
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


def test_offline_the_newest_postgres_on_the_machine_is_used(offline, capsys):
    (offline / "initdb").write_text("#!/bin/sh\necho 'initdb (PostgreSQL) 98.1'\n")
    (offline / "initdb").chmod(0o755)

    assert binaries.postgres(None) == offline
    assert "Could not fetch postgresql" in capsys.readouterr().err
    assert binaries.postgres(98) == offline
    assert capsys.readouterr().err == ""


def test_offline_with_no_broker_on_the_machine_the_message_names_the_way_out(offline):
    with pytest.raises(CommandError, match="set BROKER_URL"):
        binaries.valkey()
