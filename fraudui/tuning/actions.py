from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.db import transaction

from fraudui.audit.actions import audit
from fraudui.store import log
from fraudui.store.models import LogEntry
from fraudui.store.queries import stream_clock
from fraudui.tuning.choices import Choices
from fraudui.tuning.differences import differences
from fraudui.tuning.models import Draft, Shadow, TrainedModel, Version
from fraudui.tuning.queries import drafted_choices, live_choices
from fraudui.users.models import User
from scoring.streams import STREAMS


class Refused(Exception):
    """Nothing was changed. The message says why."""


@transaction.atomic
def edit_draft(stream: str, edit: Callable[[Choices], Choices], seen: str | None = None) -> None:
    """`seen` is the fingerprint of the choices that the editor started from."""
    live, drafted = _locked(stream, seen)
    _keep_draft(stream, live, edit(drafted))


@transaction.atomic
def discard_draft(stream: str, user: User, seen: str) -> None:
    live, _ = _locked(stream, seen)
    _keep_draft(stream, live, live)
    audit(user, "draft.discarded", stream)


@transaction.atomic
def publish_draft(stream: str, author: User, note: str, seen: str) -> Version:
    """With no edits, it only fits the ranks afresh."""
    return _publish(stream, _locked(stream, seen)[1], author, note)


@transaction.atomic
def promote(model: TrainedModel, author: User) -> Version:
    """Publishes the live settings with this model. Other edits stay in the draft."""
    live, _ = _locked(model.stream)
    if live.model_id == model.pk:
        raise Refused(f"Model {model.pk} is in use already.")
    return _publish(model.stream, replace(live, model_id=model.pk), author, f"Promoted model {model.pk}")


@transaction.atomic
def roll_back(version: Version, author: User) -> Version:
    """A published version comes back with its ranks, so it scores exactly as it did.

    An automatic one's ranks were only meant to last until the next recalibration, so those are fitted afresh.
    """
    _locked(version.stream)
    reference = version.reference if version.author_id else None
    return _publish(version.stream, Choices.of(version), author, f"Rolled back to version {version.pk}", reference)


@transaction.atomic
def start_shadow(stream: str, author: User, note: str, seen: str) -> Shadow:
    """The draft becomes the shadow."""
    live, drafted = _locked(stream, seen)
    if Shadow.objects.filter(stream=stream).exists():
        raise Refused("Another configuration is in shadow. Publish or end that one first.")
    if (clock := stream_clock(stream)) is None:
        raise Refused(f"There are no {stream} yet, so there is nothing to shadow.")
    _keep_draft(stream, live, live)
    audit(author, "shadow.started", stream, note=note)
    chosen = {"settings": drafted.settings.to_json(), "model_id": drafted.model_id}
    return Shadow.objects.create(stream=stream, since=clock, author=author, note=note, **chosen)


@transaction.atomic
def end_shadow(stream: str, user: User, seen: str, *, publish: bool) -> Version | None:
    """`seen` is the shadow's fingerprint. If it is not published, it returns to the draft, where there is none."""
    live, drafted = _locked(stream)
    shadow = Shadow.objects.filter(stream=stream).first()
    if shadow is None or Choices.of(shadow).fingerprint != seen:
        raise Refused("That shadow has ended already.")
    shadow.delete()
    audit(user, "shadow.ended", stream, published=publish)
    if publish:
        return _publish(stream, Choices.of(shadow), user, shadow.note or "Published from shadow")
    if drafted == live:
        _keep_draft(stream, live, Choices.of(shadow))
    return None


def _locked(stream: str, seen: str | None = None) -> tuple[Choices, Choices]:
    """The live and the drafted choices. The draft's row orders all that leads do to a stream."""
    Draft.objects.select_for_update().get_or_create(stream=stream)
    live = live_choices(stream)
    drafted = drafted_choices(stream, live)
    if seen is not None and seen != drafted.fingerprint:
        raise Refused("The draft or the live version changed while this page was open. Check it, then try again.")
    return live, drafted


def _keep_draft(stream: str, live: Choices, drafted: Choices) -> None:
    published = live.to_json()
    changes = {name: value for name, value in drafted.to_json().items() if value != published[name]}
    Draft.objects.filter(stream=stream).update(changes=changes)


def _publish(stream: str, choices: Choices, author: User, note: str, reference: Any = None) -> Version:
    """With no reference, the pipeline fits one when it reaches the version's place in the log."""
    changed = differences(STREAMS[stream], live_choices(stream), choices)
    chosen = {"settings": choices.settings.to_json(), "model_id": choices.model_id, "reference": reference}
    version = Version.objects.create(stream=stream, author=author, note=note, changes=changed, **chosen)
    _keep_draft(stream, choices, drafted_choices(stream, choices))
    audit(author, "version.published", version.pk, stream=stream, note=note, changes=len(changed))
    log.append(stream, LogEntry.Kind.VERSION, subject=version.pk)
    return version
