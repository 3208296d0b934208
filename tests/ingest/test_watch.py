import gzip
import json
import os
import random
import shutil
import subprocess
from contextlib import closing

import pytest
from django.core.management import CommandError

from fraudui.ingest.queries import source_warnings
from fraudui.ingest.watch import content, follower, watcher
from fraudui.ingest.watch.boundaries import whole_records
from fraudui.store.models import Event, Import, Reject
from tests.ingest.feeding import HEADER, call, run, stored, written
from tests.scoring.formats.asterisk_rows import master, row, unique_id
from tests.support.waiting import eventually

committed = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def files_are_still_at_once(monkeypatch):
    monkeypatch.setattr(watcher, "STILL_SECONDS", 0)


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def watch(path, *options):
    """Each call is a restart."""
    return run("watch", path, "--once", *options)


def minutes():
    return [time.minute for time in stored("time")]


def assert_each_row_was_read_once():
    assert not Import.objects.exclude(duplicates=0, rejected=0).exists()


@pytest.mark.parametrize(
    ("whole", "rest"),
    [
        (b"a,b,c\n", b"d,e,f"),
        (b"a,b,c\r\n", b'd,e,"f\r\n\r\ng\r\n'),
        (b'a,b,"c\nd"\n', b""),
        (b'a,5" disk,c\nd,e,f\n', b"g"),
        (b'{"a": "\\""}\n{"a": 2}', b""),
        (b'{"a": 1}\n', b'{"a": {"b": 2}'),
        (b'Wed May  1 12:00:00 2024\n\tUser-Name = "a"\n\n', b"Wed May  1 12:00:01 2024\n\tA = 1\n"),
    ],
)
def test_only_whole_records_are_taken(whole, rest):
    assert whole_records(whole + rest, whole) == len(whole)


@committed
def test_a_file_written_in_any_pieces_gives_the_events_of_the_whole_file(tmp_path, monkeypatch):
    monkeypatch.setattr(follower, "INCREMENT", 400)
    monkeypatch.setattr(content, "OPENING", 200)
    monkeypatch.setattr(content, "LATEST", 150)
    chance = random.Random(1)
    notes = ["", '"two\nlines, ""quoted"""', "é"]
    rows = [call(chance.randrange(4)).replace("\n", f",{chance.choice(notes)}\n") for _ in range(40)]
    text = "Call report\naccount,time,number,duration,note\n" + "".join(rows) + "100,never,1,1,\n"
    path, data = tmp_path / "calls.csv", text.encode()
    for end in [*sorted(chance.sample(range(100, len(data)), 8)), len(data)]:
        path.write_bytes(data[:end])
        watch(path)

    assert len(minutes()) == 40
    assert list(Reject.objects.values_list("line", flat=True)) == [text.count("\n")]
    assert "0 new calls" in run("import", path)
    assert len(minutes()) == 40


@committed
def test_a_part_that_is_read_again_keeps_its_occurrence_numbers(tmp_path):
    path = written(tmp_path, HEADER)
    for _ in range(2):
        append(path, call())
        watch(path)
    run("imports", "reread", Import.objects.latest("pk").pk, "--currency", "EUR")
    assert minutes() == [0, 0]


def rename(path):
    path.rename(f"{path}.1")


def copy_and_truncate(path):
    shutil.copy(path, f"{path}-20240501")
    path.write_text("")


def compress(path):
    path.with_name(f"{path.name}.1.gz").write_bytes(gzip.compress(path.read_bytes()))
    path.unlink()


@committed
@pytest.mark.parametrize("rotate", [rename, copy_and_truncate, compress])
def test_rows_written_around_a_rotation_while_nobody_watched_count_once(tmp_path, rotate):
    os.utime(written(tmp_path, master(row(counter=9)), "Master.csv.7"), (0, 0))
    path = written(tmp_path, master(row(counter=1)), "Master.csv")
    watch(path, "--region", "GB")
    append(path, master(row(counter=2)))
    rotate(path)
    append(path, master(row(counter=3), row(counter=4), row(counter=5)))
    for _ in range(2):
        watch(path, "--region", "GB")
    assert stored("id") == [unique_id(counter) for counter in range(1, 6)]
    assert_each_row_was_read_once()


@committed
def test_the_last_rows_of_a_deleted_file_are_still_read(tmp_path):
    path = written(tmp_path, HEADER + call(0))
    with closing(watcher.Watcher(path, {"source": None, "backfill": False})) as running:
        running.look()
        append(path, call(1))
        path.unlink()
        written(tmp_path, HEADER + call(2))
        running.look()
    assert minutes() == [0, 1, 2]
    assert_each_row_was_read_once()


@committed
def test_a_folder_takes_every_kind_of_file_once_and_a_bad_one_stops_no_other(tmp_path):
    (tmp_path / "may").mkdir()
    written(tmp_path, HEADER + call(0) + call(1).strip(), "may/no-last-line-end.csv")
    written(tmp_path, json.dumps([{"account": "1", "time": "2024-05-01T12:02Z", "duration": 5}], indent=1), "a.json")
    (tmp_path / "wide.csv").write_text(HEADER + call(3), "utf-16")
    written(tmp_path, HEADER + call(4, zone=""), "local.csv")
    written(tmp_path, HEADER + call(9), "copying.csv.part")
    run("source", "add", "drop")

    with pytest.raises(CommandError, match=r"Not read: \S+local.csv.$"):
        watch(tmp_path, "--source", "drop")
    assert minutes() == [0, 1, 2, 3]
    assert "Time zone" in source_warnings()[0].text

    run("source", "set", "drop", "--timezone", "UTC")
    watch(tmp_path, "--source", "drop")
    assert minutes() == [0, 1, 2, 3, 4]
    assert_each_row_was_read_once()


@committed
def test_a_last_row_that_turns_out_to_go_on_is_put_right(tmp_path):
    path = written(tmp_path, HEADER + call(duration=6).strip())
    watch(tmp_path)
    append(path, "00\n" + call(1)[:20])
    watch(tmp_path)
    assert stored("duration") == [600]
    assert not Reject.objects.exists()


@committed
def test_the_running_command_sees_a_call_in_progress_and_then_its_record(fraudui, tmp_path):
    dial = "PJSIP/0033142685300@carrier,60,T"
    channel = f"PJSIP/100-00000001!office!0033142685300!1!Up!Dial!{dial}!100!!!3!40!bridge!{unique_id()}"
    written(tmp_path, f"#!/bin/sh\necho '{channel}'\necho 'Asterisk ending (0).'\n", "asterisk").chmod(0o755)
    run("source", "add", "pbx", "--format", "asterisk", "--region", "GB", "--trunk", "carrier")
    path, environment = tmp_path / "Master.csv", {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}

    arguments = ("watch", path, "--source", "pbx", "--channels")
    with fraudui.start(*arguments, env=environment, stderr=subprocess.PIPE) as process:
        try:
            eventually(Event.objects.filter(status="active", account="100").exists)
            append(path, master(row(talk=600)))
            eventually(Event.objects.filter(status="answered", duration=600).exists)
            with pytest.raises(CommandError, match="Another process"):
                watch(path, "--source", "pbx")
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()
    assert Event.objects.count() == 1
