from celery import shared_task

from fraudui.ingest.uploads import actions


@shared_task(name="ingest.run_jobs")
def run_jobs() -> None:
    actions.run_jobs()
