import os
import re
import stat
from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE

import pytest
from django.core.management import call_command

from fraudui.stack.secret import StoredSecret
from tests.support.installation import free_port


def test_a_command_that_needs_no_database_leaves_no_home(installation):
    installation("check")

    assert not installation.home.exists()


def test_help_describes_our_commands_and_leaves_out_djangos(installation):
    described = dict(re.findall(r"^  (\w+) +(.+)", installation("--help").stdout, re.MULTILINE))

    assert {"demo", "import", "serve", "token", "user"} <= set(described)
    assert "startproject" not in described


def test_an_unreachable_database_is_one_line_without_its_password(installation):
    url = f"postgresql://ann:sesame@127.0.0.1:{free_port()}/fraud"

    result = installation("token", "ann", check=False, env={"DATABASE_URL": url})

    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert "Cannot use the database" in line
    assert "sesame" not in line


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "sqlite:///fraud.db"),
        ("BROKER_URL", "redis://:a/b@localhost"),
        ("FRAUDUI_TIMEZONE", "Mars/Olympus"),
        ("FRAUDUI_SERVERS", "mine"),
        ("FRAUDUI_HOME", f"{__file__}/home"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(installation, name, value):
    result = installation("token", "ann", check=False, env={name: value})

    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert name in line


def test_a_closed_pipe_ends_a_command_with_one_line(installation):
    reader, writer = os.pipe()
    os.close(reader)
    with installation.start("help", stdout=writer, stderr=PIPE) as process:
        os.close(writer)
        assert process.stderr.read() == ""


def test_first_users_of_the_secret_key_all_get_the_same_private_one(tmp_path):
    path = tmp_path / "home" / "secret-key"
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(str, [StoredSecret(path) for _ in range(8)]))

    assert keys == {path.read_text()}
    assert str(StoredSecret(tmp_path / "other")) not in keys
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_every_change_to_a_model_has_its_migration(db):
    call_command("makemigrations", "--check", "--dry-run")
