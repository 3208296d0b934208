"""Ways in for records, and what they came to."""

import csv
import io

from django.core.management import call_command

from fraudui.cases.models import Case
from fraudui.pipeline.waiting import helping
from fraudui.store.models import Event, Import, Peak, Profile
from scoring.streams import STREAMS
from tests.users.cast import with_token


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(column for row in rows for column in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def post(content, stream="calls", **options):
    """Text, or rows. Gives the import once it is durable, which is before it is scored."""
    body = content if isinstance(content, str) else as_csv(content)
    query = {"region": "GB"} | options
    response = with_token("ingest").post(f"/api/v1/events/{stream}/", body, "text/plain", query_params=query)
    assert response.status_code == 202, response.content
    return Import.objects.get(pk__in=response.json()["imports"])


def settle(stream="calls"):
    with helping(STREAMS[stream]) as waiter:
        waiter.finish()


def feed(content, stream="calls", **options):
    """Through the API. Gives the import once it is scored."""
    origin = post(content, stream, **options)
    settle(stream)
    origin.refresh_from_db()
    return origin


def import_file(path, stream="calls", *options):
    call_command("import", str(path), f"--stream={stream}", "--region=GB", *options)
    return Import.objects.latest("pk")


def status():
    return with_token("ingest").get("/api/v1/status/").json()


def start_again():
    call_command("flush", interactive=False)


def events(*fields, **where):
    return list(Event.objects.filter(**where).order_by("time", "account", "id").values_list(*fields))


def whole_events(**where):
    """All but where each came from."""
    provenance = {"pk", "namespace", "account_key", "key", "parts"}
    return events(*(field.name for field in Event._meta.fields if field.name not in provenance), **where)


def account_key(account):
    return Event.objects.filter(account=account).values_list("account_key", flat=True)[0]


def peak(account, moment):
    """The account's highest score on that day."""
    return Peak.objects.get(account_key=account_key(account), day=moment.timestamp() // 86_400).score


def profiles():
    return {key: bytes(state) for key, state in Profile.objects.values_list("account_key", "state")}


def peaks():
    return list(Peak.objects.order_by("account_key", "day").values_list("account_key", "day", "score", "risk"))


def open_cases():
    cases = Case.objects.filter(state=Case.State.OPEN).order_by("stream", "account")
    return list(cases.values_list("stream", "account", "risk", "reason", "opened", "start", "end"))


def open_accounts():
    return [account for _, account, *_ in open_cases()]
