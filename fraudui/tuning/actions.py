from django.db import transaction

from fraudui.audit.actions import audit
from fraudui.store import log
from fraudui.store.models import LogEntry
from fraudui.tuning.models import Version
from fraudui.tuning.queries import published_versions
from fraudui.users.models import User
from scoring.version import Settings


class Superseded(Exception):
    """Someone else has published since these edits began. The message says who."""


@transaction.atomic
def publish(
    stream: str, settings: Settings, author: User, note: str, based_on: int, model_id: int | None = None
) -> Version:
    """The pipeline fits the version's reference when it reaches the version's place in the log."""
    version = Version.objects.create(
        stream=stream, settings=settings.to_json(), model_id=model_id, reference=None, author=author, note=note
    )
    log.append(stream, LogEntry.Kind.VERSION, subject=version.pk)
    # Checked last: appending took the stream's lock, so a rival's version has committed by now, or is waiting for ours.
    if rival := published_versions(stream).filter(pk__gt=based_on).exclude(pk=version.pk).order_by("id").last():
        raise Superseded(f"{rival.author} published version {rival.pk} while you were editing.")
    audit(author, "version.published", version.pk, stream=stream, note=note)
    return version
