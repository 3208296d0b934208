"""Small files, and what became of them."""

import io
from contextlib import redirect_stderr

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client

from fraudui.ingest.actions import finish_scoring
from fraudui.ingest.models import Job
from fraudui.ingest.uploads.actions import run_jobs
from fraudui.store.models import Event

HEADER = "account,time,number,duration\n"


def call(minute=0, account="100", duration=60, zone="Z"):
    return f"{account},2024-05-01T12:{minute:02}:00{zone},+33142685300,{duration}\n"


def run(*arguments):
    """What the command wrote, on stdout and then stderr."""
    with redirect_stderr(io.StringIO()) as said:
        call_command(*map(str, arguments), stdout=(written := io.StringIO()))
    return written.getvalue() + said.getvalue()


def written(folder, text, name="calls.csv"):
    (folder / name).write_text(text)
    return folder / name


def source_client(name, *settings):
    run("source", "add", name, *settings)
    return Client(headers={"Authorization": f"Bearer {run('source', 'token', name).strip()}"})


def post(client, body, query="", stream="calls", content_type="text/csv"):
    return client.post(f"/api/v1/events/{stream}/{query}", body, content_type=content_type)


def send(client, content, url="/data/upload/", name="calls.csv", **fields):
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    return client.post(url, {"file": file, **fields})


def finished_job():
    run_jobs()
    return Job.objects.latest("pk")


def stored(*fields, stream="calls"):
    finish_scoring(stream)
    events = Event.objects.filter(stream=stream).order_by("time", *fields)
    return list(events.values_list(*fields, flat=len(fields) == 1))
