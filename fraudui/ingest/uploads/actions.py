"""Jobs: an upload, or a second reading, from the page that asks for it to the worker that does it."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone

from fraudui.audit.actions import audit
from fraudui.ingest import actions
from fraudui.ingest.models import Job
from fraudui.ingest.saved import import_intake, reading_from, source_intake
from fraudui.stack.wake import wake
from fraudui.store import bulk
from fraudui.store.locks import sole_worker
from fraudui.store.models import Import
from fraudui.store.payloads import pack_quickly, unpack
from fraudui.users.models import User
from scoring.reading import RawTable, ReadError, Reading

UNFINISHED = (Job.State.WAITING, Job.State.RUNNING)
MOST_ATTEMPTS = 3
GAVE_UP = "The worker stopped three times on this file, perhaps for lack of memory. Split the file."


@transaction.atomic
def start_upload(name: str, files: list[RawTable], reading: Reading, user: User, **details: Any) -> Job:
    """`files` are masked already. `details` are further fields of the Job."""
    job = Job.objects.create(name=name, reading=asdict(reading), user=user, **details)
    for raw in files:
        query = "INSERT INTO ingest_stagedfile (job_id, name, payload) VALUES (%s, %s, %b)"
        bulk.execute(query, [job.pk, raw.name, pack_quickly(raw.rows)])
    audit(user, "import.uploaded", name, rows=sum(len(raw.rows) for raw in files))
    _wake_a_worker()
    return job


@transaction.atomic
def start_reading_again(origin: Import, reading: Reading, user: User) -> Job:
    _wake_a_worker()
    return Job.objects.create(name=origin.name, replaces=origin, reading=asdict(reading), user=user)


@transaction.atomic
def retry(job: Job, reading: Reading) -> None:
    failed = Job.objects.filter(pk=job.pk, state=Job.State.FAILED)
    failed.update(reading=asdict(reading), state=Job.State.WAITING, attempts=0, error="")
    _wake_a_worker()


@transaction.atomic
def discard(job: Job, user: User) -> None:
    if Job.objects.filter(pk=job.pk, state=Job.State.FAILED).delete()[0]:
        audit(user, "import.discarded", job.name)


def staged_files(job: Job, most: int | None = None) -> list[RawTable]:
    query = "SELECT name, payload FROM ingest_stagedfile WHERE job_id = %s ORDER BY id LIMIT %s"
    return [RawTable(name, unpack(payload)) for name, payload in bulk.fetch(query, [job.pk, most])]


def run_jobs() -> None:
    """Also those whose message was lost, or whose worker died."""
    for pk in Job.objects.filter(state__in=UNFINISHED).order_by("pk").values_list("pk", flat=True):
        with sole_worker(f"job {pk}") as alone:
            if alone and (job := Job.objects.filter(pk=pk, state__in=UNFINISHED).first()):
                _attempt(job)


def _wake_a_worker() -> None:
    transaction.on_commit(partial(wake, "ingest.run_jobs", queue="slow"))


def _attempt(job: Job) -> None:
    job.state, job.attempts = Job.State.RUNNING, job.attempts + 1
    job.save()
    try:
        if job.attempts > MOST_ATTEMPTS:
            raise ReadError(GAVE_UP)
        for deliveries in _store(job).values():
            actions.append_and_score(deliveries)
        job.state = Job.State.DONE
    except ReadError as error:
        job.state, job.error = Job.State.FAILED, str(error)
    job.save()


@transaction.atomic
def _store(job: Job) -> actions.Deliveries:
    if job.imports.exists():
        # How much of them entered the log is not known, so they are taken out and read anew.
        broken_off = list(job.imports.filter(state=Import.State.ACCEPTING))
        job.imports.remove(*broken_off)
        streams = actions.read_again([(origin, import_intake(origin)) for origin in broken_off], job.user)
    elif job.replaces:
        intake = replace(import_intake(job.replaces), reading=reading_from(job.reading))
        streams = actions.read_again([(job.replaces, intake)], job.user)
    else:
        intake, received = replace(source_intake(job.source), reading=reading_from(job.reading)), timezone.now()
        details = {"channel": Import.Channel.UPLOAD, "source": job.source, "user": job.user, "backfill": job.backfill}
        streams = actions.store_tables(staged_files(job), intake, received, **details)
        bulk.execute("DELETE FROM ingest_stagedfile WHERE job_id = %s", [job.pk])
    job.imports.add(*(delivery.origin for deliveries in streams.values() for delivery in deliveries))
    return streams
