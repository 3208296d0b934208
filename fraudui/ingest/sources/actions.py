import secrets
from dataclasses import asdict

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from fraudui.audit.actions import audit
from fraudui.ingest.intake import Intake
from fraudui.ingest.models import Source
from fraudui.ingest.sources.warnings import is_quiet
from fraudui.store.payloads import pack
from fraudui.users.models import Token, User
from scoring.read.settings import check_encoding, check_reading

TOKEN_PREFIX = "fraudui_source_"


@transaction.atomic
def save_source(source: Source, intake: Intake, user: User | None) -> Source:
    """Raises ReadError or ValidationError. The settings hold from the next delivery on."""
    check_reading(intake.reading)
    check_encoding(intake.encoding)
    source.full_clean(exclude=[field.name for field in Source._meta.fields if field.name != "name"])
    action = "source.changed" if source.pk else "source.added"
    drop, mask = (list(dict.fromkeys(names)) for names in (intake.drop, intake.mask))
    if source.pk and (drop != source.drop or intake.reading.mapping != source.reading.get("mapping")):
        # Its columns are about to differ by the operator's own doing.
        source.feeds.update(columns={})
    source.reading, source.drop, source.mask = asdict(intake.reading), drop, mask
    source.encoding = intake.encoding or ""
    source.rates = None if intake.rates is None else pack(intake.rates)
    source.changed, source.refused, source.refusal = timezone.now(), None, ""
    source.save()
    audit(user, action, source, reading=source.reading, drop=drop, mask=mask)
    return source


@transaction.atomic
def issue_token(source: Source, user: User | None) -> str:
    """Returns the secret, which cannot be read again. The source's earlier token stops working."""
    secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
    source.token_digest = Token.digest_of(secret)
    source.save(update_fields=["token_digest"])
    audit(user, "source.token_issued", source)
    return secret


@transaction.atomic
def revoke_token(source: Source, user: User | None) -> None:
    source.token_digest = None
    source.save(update_fields=["token_digest"])
    audit(user, "source.token_revoked", source)


@transaction.atomic
def dismiss_warnings(source: Source, user: User | None) -> None:
    """A quiet feed is not missed again until it has delivered again."""
    quiet = [feed.pk for feed in source.feeds.all() if is_quiet(feed, source.quiet_hours, timezone.now())]
    source.feeds.filter(pk__in=quiet).update(hours=[])
    source.feeds.update(columns_changed=None, change="")
    Source.objects.filter(pk=source.pk).update(refused=None, refusal="")
    audit(user, "source.warnings_dismissed", source)


@transaction.atomic
def remove_source(source: Source, user: User | None) -> None:
    """Raises ValidationError."""
    if source.imports.exists() or source.jobs.exists():
        raise ValidationError(f"{source} has sent records, so it stays. Revoke its token to stop it.")
    source.delete()
    audit(user, "source.removed", source)
