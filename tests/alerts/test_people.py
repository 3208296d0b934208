import pytest

from fraudui.alerts.models import Delivery
from tests.alerts.targets import add_target, deliver, opened_case

pytestmark = pytest.mark.django_db

HOSTILE = '<a href="https://x.example">pay</a> <!channel> @all [a](b) {link}\r\nBcc: x@example.org'


def text_of(message):
    return message.get_body(["plain"]).get_content().replace("\r\n", "\n")


def test_the_first_alert_goes_at_once_and_a_storm_after_it_is_one_mail(mailbox, later):
    add_target("people", mailbox.url)
    first = opened_case()
    deliver()
    worst = opened_case("worst", risk=99.9999)
    for account in range(40):
        opened_case(account)
    deliver()
    assert len(mailbox.messages) == 1
    later(seconds=61)
    deliver()
    single, grouped = mailbox.messages
    assert single["Subject"] == f"fraudui: Case {first.pk} opened"
    assert text_of(single).split("\n")[:3] == [
        f"Case {first.pk} opened.",
        "Risk: top 0.05% in calls",
        f"http://localhost:8000/cases/{first.pk}/",
    ]
    assert "0071" not in text_of(single)
    assert grouped["Subject"] == "fraudui: 41 alerts"
    assert f"Case {worst.pk} opened." in text_of(grouped)
    assert "26 more are in the log" in text_of(grouped)


def test_a_refused_mail_is_sent_later(mailbox, later):
    add_target("people", mailbox.url)
    opened_case()
    mailbox.answer = "554 No"
    deliver()
    assert Delivery.objects.get().outcome == "It refused the sender or a recipient."
    mailbox.answer = "250 OK"
    later(seconds=6)
    deliver()
    assert (len(mailbox.messages), Delivery.objects.get().state) == (1, "sent")


def test_a_strangers_text_stays_text_in_mail_and_chat(mailbox, receiver):
    for address in (mailbox.url, f"{mailbox.url}&format=html", f"mmost://{receiver.host}/token"):
        add_target("people", address, customer_data="on")
    opened_case(HOSTILE, customer="zoe@example.org")
    deliver()
    assert len(mailbox.messages) == 2
    for message in mailbox.messages:
        html = message.get_body(["html"])
        assert html is None or "<a" not in html.get_content()
        assert "\nBcc" not in text_of(message)
        assert "zoe@example.org" in text_of(message)
    assert any(message.get_body(["html"]) for message in mailbox.messages)
    (chat,) = receiver.accepted
    assert "pay" in chat["text"]
    assert not [live for live in ("<a", "https://x", "<!channel", "@all", "](", "\nBcc") if live in chat["text"]]
    assert "github" not in str(chat)
