import signal
import stat
from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE

from tests.support.waiting import eventually

HOLD = ("shell", "-v0", "-c", "print('holding', flush=True); input()")
LIST_USERS = ("shell", "-v0", "-c", "print(*sorted(User.objects.values_list('username', flat=True)))")


def test_commands_that_start_together_share_one_new_database_and_leave_nothing_running(installation):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: installation("user", "add", name, "--role", "lead"), ["ann", "bo", "cy"]))

    assert installation.processes() == []
    assert installation(*LIST_USERS).stdout == "ann bo cy\n"
    for directory in (installation.home.parent, installation.home, installation.home / "postgres"):
        assert stat.S_IMODE(directory.stat().st_mode) == 0o700


def test_the_database_runs_until_its_last_user_is_interrupted(installation):
    with installation.start(*HOLD, stdin=PIPE, stdout=PIPE) as first:
        first.stdout.readline()
        with installation.start(*HOLD, stdin=PIPE, stdout=PIPE, stderr=PIPE) as last:
            last.stdout.readline()
            first.communicate("\n")
            servers = [process for process in installation.processes() if process.pid == installation.pid("postgres")]
            assert [server.uids().real != 0 for server in servers] == [True]
            assert servers[0].net_connections("tcp") == []

            last.send_signal(signal.SIGINT)
            assert last.stderr.read() == "Interrupted.\n"
    assert installation.processes() == []


def test_what_was_committed_survives_killing_everything(installation):
    with installation.start(*HOLD, stdin=PIPE, stdout=PIPE) as holder:
        holder.stdout.readline()
        installation("user", "add", "ann", "--role", "lead")
        eventually(lambda: installation.kill_everything() or not installation.processes())

    assert installation(*LIST_USERS).stdout == "ann\n"


def test_a_database_is_never_opened_by_another_major_version(installation):
    (installation.home / "postgres").mkdir(parents=True)
    (installation.home / "postgres" / "PG_VERSION").write_text("99\n")

    result = installation("token", "ann", check=False, env={"FRAUDUI_SERVERS": "system"})

    assert "PostgreSQL 99 is not on this machine" in result.stderr
