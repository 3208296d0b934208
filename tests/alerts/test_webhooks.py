import pytest
from django.db import transaction
from standardwebhooks import Webhook

from fraudui.alerts.models import Delivery
from fraudui.cases.models import Case, HistoryEntry
from fraudui.stack.wake import wake
from tests.alerts.targets import FORM, add_target, close, deliver, opened_case, types
from tests.cases import traffic
from tests.support.waiting import eventually
from tests.users.cast import signed_in

pytestmark = pytest.mark.django_db


def verdicts(receiver):
    return [(body["data"]["case_id"], body["data"]["verdict"]) for body in receiver.accepted]


def test_an_attack_reaches_a_webhook_signed_and_without_customer_data(receiver, worker, tmp_path, settings):
    target = add_target("webhook", receiver.url)
    case = traffic.imported_case(tmp_path, "calls", traffic.calls())
    wake("alerts.sweep")
    ((headers, body),) = eventually(lambda: receiver.requests)
    alert = Webhook(target.secret).verify(body, headers)
    assert (alert["type"], alert["data"]) == (
        "case.opened",
        {
            "case_id": case.pk,
            "risk": case.risk,
            "link": f"{settings.PUBLIC_URL}/cases/{case.pk}/",
            "stream": "calls",
            "campaign": None,
            "state": "open",
            "verdict": None,
            "sequence": Delivery.objects.get().pk,
        },
    )
    eventually(Delivery.objects.filter(state="sent").exists)


def test_a_backfilled_case_and_a_verdict_that_rolled_back_notify_nobody(receiver):
    case = opened_case()
    add_target("webhook", receiver.url)
    close(opened_case("old", due=None), "fraud")
    with transaction.atomic():
        close(case, "fraud")
        assert Delivery.objects.count() == 1
        transaction.set_rollback(True)
    assert not Delivery.objects.exists()


def test_a_retry_backs_off_and_repeats_the_same_id_and_body(receiver, later):
    add_target("webhook", receiver.url)
    opened_case()
    receiver.status = lambda body: 500
    attempts = []
    for _ in range(8):
        deliver()
        attempts.append(len(receiver.requests))
        Case.objects.update(risk=99.999)
        later(seconds=60 if len(attempts) < 7 else 600)
    # The delays are 5, 10, 20, 40, 80 and 160 seconds.
    assert attempts == [1, 2, 3, 4, 5, 5, 6, 7]
    assert len({(headers["webhook-id"], body) for headers, body in receiver.requests}) == 1


def test_an_unblock_waits_for_its_block_while_other_accounts_pass(receiver, later):
    add_target("webhook", receiver.url, topics=["verdict"])
    blocked = close(opened_case("a"), "fraud")
    unblocked = opened_case("a")
    Case.objects.filter(pk=unblocked.pk).update(account_key=blocked.account_key)
    close(unblocked, "legit")
    other = close(opened_case("b"), "legit")
    receiver.status = lambda body: 400 if body["data"]["verdict"] == "fraud" else 200
    deliver()
    assert verdicts(receiver) == [(other.pk, "legit")]
    receiver.status = lambda body: 200
    later(seconds=6)
    deliver()
    assert verdicts(receiver)[1:] == [(blocked.pk, "fraud"), (unblocked.pk, "legit")]


def test_what_was_given_up_on_is_sent_again_only_if_nothing_has_overtaken_it(receiver, later):
    target = add_target("webhook", receiver.url, topics=["verdict"])
    overtaken, alone = close(opened_case("a"), "fraud"), close(opened_case("b"), "fraud")
    receiver.status = lambda body: 500
    later(days=4)
    deliver()
    receiver.status = lambda body: 200
    revision = {"verdict": "fraud", "revised_to": "legit"}
    HistoryEntry.objects.create(case=overtaken, kind=HistoryEntry.Kind.REVERSED, details=revision)
    deliver()
    signed_in("admin").post(f"/alerts/{target.pk}/retry/")
    deliver()
    assert verdicts(receiver) == [(overtaken.pk, "legit"), (alone.pk, "fraud")]
    assert receiver.accepted[0]["data"]["previous_verdict"] == "fraud"


def test_a_storm_is_never_grouped_for_automation_and_spares_a_target_that_is_down(receiver, later):
    add_target("webhook", receiver.url)
    for account in range(20):
        opened_case(account)
    receiver.status = lambda body: 503
    deliver()
    deliver()
    assert len(receiver.requests) == 1
    receiver.status = lambda body: 200
    later(seconds=6)
    eventually(lambda: deliver() or not Delivery.objects.filter(state="waiting").exists())
    assert types(receiver) == ["case.opened"] * 20


def test_customer_data_goes_only_while_an_administrator_allows_it(receiver):
    target = add_target("webhook", receiver.url, topics=["verdict"], customer_data="on")
    close(opened_case("0071"), "fraud")
    deliver()
    close(opened_case("0072"), "fraud")
    signed_in("admin").post(f"/alerts/{target.pk}/", FORM)
    deliver()
    assert [body["data"].get("account") for body in receiver.accepted] == ["0071", None]


def test_a_paused_target_loses_nothing_and_a_removed_one_gets_nothing(receiver):
    target, admin = add_target("webhook", receiver.url, paused="on"), signed_in("admin")
    case = opened_case()
    deliver()
    assert not receiver.requests
    admin.post(f"/alerts/{target.pk}/", FORM)
    deliver()
    close(case, "fraud")
    admin.post(f"/alerts/{target.pk}/remove/")
    deliver()
    assert types(receiver) == ["case.opened"]
