import io
import logging

import pytest

from fraudui.alerts.models import Delivery, Target
from fraudui.audit.models import AuditEntry
from tests.alerts.targets import FORM, add_target, deliver, opened_case, types
from tests.users.cast import signed_in

pytestmark = pytest.mark.django_db


def press_test(target):
    return signed_in("admin").post(f"/alerts/{target.pk}/test/", follow=True).text


def test_the_test_button_says_what_happened(receiver, closed_port, settings):
    target = add_target("webhook", receiver.url)
    assert "Night shift accepted the test." in press_test(target)
    assert types(receiver) == ["test"]
    receiver.status = lambda body: 307
    assert "It answered HTTP 307. Redirects are not followed." in press_test(target)
    assert len(receiver.requests) == 2
    assert "The connection was refused." in press_test(add_target("webhook", f"http://127.0.0.1:{closed_port}/"))
    settings.SECRET_KEY = "another"
    assert "another FRAUDUI_SECRET_KEY" in press_test(target)


def test_secrets_reach_no_page_row_or_log(receiver, closed_port, caplog, capfd, monkeypatch):
    # pytest's own handler also listens to loggers that are cut off from the root, and so from the product's log.
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(log := io.StringIO())])
    caplog.set_level(logging.DEBUG)
    receiver.status = lambda body: 403
    webhook = add_target("webhook", receiver.url)
    add_target("webhook", f"http://user:s3cr3t@127.0.0.1:{closed_port}/s3cr3t")
    add_target("people", f"mmost://{receiver.host}/s3cr3t")
    add_target("people", f"mailto://user:s3cr3t@127.0.0.1:{closed_port}?from=a@example.org")
    opened_case()
    deliver()
    outcomes = list(Delivery.objects.order_by("id").values_list("outcome", flat=True))
    assert sorted(outcomes) == ["It answered HTTP 403."] * 2 + ["The connection was refused."] * 2

    admin = signed_in("admin")
    seen = [admin.get(path).text for path in ("/alerts/", f"/alerts/{webhook.pk}/")]
    seen.append(admin.post("/alerts/add/webhook/", {"address": receiver.url}).text)
    seen.append(admin.post("/alerts/add/people/", FORM | {"address": "nothing://s3cr3t"}).text)
    seen += [str(list(model.objects.values())) for model in (Target, Delivery, AuditEntry)]
    everything = "".join([*seen, log.getvalue(), *capfd.readouterr()])
    assert "s3cr3t" not in everything
    assert webhook.secret not in everything
    assert AuditEntry.objects.filter(action="alert_target.added").count() == 4


@pytest.mark.parametrize(
    ("kind", "address"),
    [("webhook", "switch/block"), ("webhook", "http://"), ("webhook", "http://[:x"), ("people", "night@example.org")],
)
def test_an_address_that_cannot_work_is_refused(kind, address):
    response = signed_in("admin").post(f"/alerts/add/{kind}/", FORM | {"address": address})
    assert list(response.context["form"].errors) == ["address"]
    assert not Target.objects.exists()


def test_a_lead_pages_through_the_log_and_is_offered_no_changes(receiver, django_assert_max_num_queries):
    for _ in range(3):
        add_target("webhook", receiver.url)
    first, *_ = [opened_case(account) for account in range(20)]
    lead = signed_in("lead")
    with django_assert_max_num_queries(6):
        page = lead.get("/alerts/")
    assert "20 waiting" in page.text
    assert "Send a test" not in page.text
    assert f">case {first.pk}<" not in page.text
    assert f">case {first.pk}<" in lead.get("/alerts/", {"before": page.context["following"]}).text
    assert lead.get("/alerts/", {"before": "x"}).status_code == 404
