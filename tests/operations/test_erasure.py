import pytest
from django.core.management import CommandError, call_command

from fraudui.audit.models import AuditEntry
from fraudui.cases.actions import decide
from fraudui.cases.models import Case
from fraudui.ingest.models import AccountDetail
from fraudui.store.models import Event, Import
from fraudui.store.queries import raw_records
from tests.alerts.targets import add_target
from tests.cases import traffic
from tests.operations.contents import tables_holding
from tests.pipeline.feeding import account_key, feed, post, profiles, settle, status, whole_events
from tests.pipeline.weeks import later
from tests.users.cast import signed_in, user, with_token

pytestmark = pytest.mark.django_db(transaction=True)

LEAVER = "zoe.leaver"
CALLS = traffic.calls(LEAVER)


def erase(account=LEAVER, *options):
    call_command("erase", account, "--stream=calls", "--yes", *options)


def raw_rows_of(account):
    return [raw_records(event) for event in Event.objects.filter(account=account).order_by("time")]


def test_no_table_names_an_erased_account_and_the_others_are_untouched(database_url):
    add_target("webhook", "http://localhost/hook", customer_data="on")
    AccountDetail.objects.create(account=LEAVER, namespace="", plan="Gold")
    feed([*CALLS, CALLS[0] | {"id": "bad", "time": f"ask {LEAVER}"}])
    case = Case.objects.get()
    assert signed_in("analyst").get(f"/cases/{case.pk}/").status_code == 200
    decide(case.pk, user("analyst"), "fraud", note=f"Rang {LEAVER}")
    waiting = post(later(CALLS[:3], days=30))
    key = account_key(LEAVER)
    others = whole_events(account="0072"), raw_rows_of("0072"), profiles()[account_key("0072")]
    assert len(tables_holding(database_url, LEAVER)) >= 8

    erase()

    assert (whole_events(account="0072"), raw_rows_of("0072"), profiles()[account_key("0072")]) == others
    settle()
    assert tables_holding(database_url, LEAVER) == set()
    assert tables_holding(database_url, str(key)) == {"audit_auditentry"}
    assert AuditEntry.objects.filter(action="account.erased").count() == 1
    waiting.refresh_from_db()
    assert waiting.sequenced == waiting.records == 2
    assert (status()["events"], status()["pending"]) == (Event.objects.count(), 0)


def test_reading_an_import_again_does_not_bring_the_account_back():
    origin = feed(CALLS[:9])
    erase()
    response = with_token("lead").post(f"/api/v1/imports/{origin.pk}/reread/", {"region": "FR"}, "application/json")
    assert response.status_code < 300, response.text
    settle()
    assert set(Event.objects.values_list("account", flat=True)) == {"0072", "0073"}


def test_earlier_readings_of_its_rows_go_too(database_url):
    origin = feed(CALLS, namespace="mistyped")
    for namespace in "mistyped again", "":
        settle()
        again = {"namespace": namespace}
        with_token("lead").post(f"/api/v1/imports/{origin.pk}/reread/", again, "application/json")
        origin = Import.objects.latest("pk")
    with pytest.raises(CommandError, match="still being withdrawn"):
        erase()
    settle()
    erase()
    assert tables_holding(database_url, LEAVER) == set()
    assert Event.objects.count() == len([row for row in CALLS if row["account"] != LEAVER])


def test_the_same_name_in_another_namespace_or_as_part_of_a_name_stays_and_is_pointed_to(capsys):
    feed([*CALLS[:1], CALLS[0] | {"account": f"{LEAVER}2"}])
    feed(CALLS[:1], namespace="branch")
    erase()
    kept = {(event.namespace, raw_records(event)[0].values["account"]) for event in Event.objects.all()}
    assert kept == {("", f"{LEAVER}2"), ("branch", LEAVER)}
    assert "under: --stream calls --namespace branch" in capsys.readouterr().err
    with pytest.raises(CommandError, match="under: --stream calls --namespace branch"):
        erase()


def test_nothing_goes_without_consent_and_an_unknown_account_is_said_to_be():
    feed(CALLS[:1])
    with pytest.raises(CommandError, match="--yes"):
        call_command("erase", LEAVER, "--stream=calls")
    with pytest.raises(CommandError, match="Nothing is stored"):
        erase("nobody")
    assert Event.objects.count() == 1
