from ipaddress import ip_network

import pytest
from axes.models import AccessAttempt
from django.test import Client

from fraudui.audit.models import AuditEntry
from fraudui.users.actions import add_user, set_password
from tests.users.signing_in import PASSWORD, audited, is_signed_in, sign_in

pytestmark = pytest.mark.usefixtures("someone")


def mistype(client, times=5):
    return [sign_in(client, "wrong").status_code for _ in range(times)]


def test_five_wrong_passwords_shut_out_even_the_right_one_for_a_quarter_of_an_hour(client, wait):
    assert mistype(client) == [200, 200, 200, 200, 429]
    wait(minutes=14)
    response = sign_in(client)
    assert (response.status_code, response["Retry-After"]) == (429, "900")
    assert not is_signed_in(client)
    assert audited("session.refused")[-1].details["cause"] == "too many tries"
    wait(minutes=2)
    sign_in(client)
    assert is_signed_in(client)


def test_a_lock_out_spares_other_names_other_addresses_and_a_browser_that_has_signed_in_before():
    add_user("colleague", "analyst", PASSWORD)
    known = Client()
    sign_in(known)
    known.post("/sign-out/")
    mistype(Client())
    assert sign_in(Client()).status_code == 429
    assert sign_in(Client(), name="colleague").status_code == 302
    assert sign_in(Client(REMOTE_ADDR="192.0.2.7")).status_code == 302
    assert sign_in(known).status_code == 302


def test_a_new_password_lifts_a_lock_out(client, someone):
    mistype(client)
    set_password(someone, "another long password", by=None)
    assert sign_in(client, "another long password").status_code == 302


def test_a_password_typed_as_the_name_is_stored_nowhere(client):
    sign_in(client, "anything", name="my-secret-words")
    stored = [*AccessAttempt.objects.values(), *AuditEntry.objects.filter(action="session.refused").values()]
    assert len(stored) == 2
    assert "my-secret-words" not in str(stored)
    assert "anything" not in str(stored)


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        ("192.0.2.1", "198.51.100.9", "192.0.2.1"),
        ("10.0.0.1", "198.51.100.9", "198.51.100.9"),
        ("10.0.0.1", "203.0.113.5, 198.51.100.9, 10.0.0.2", "198.51.100.9"),
        ("::ffff:10.0.0.1", "fe80::1%eth0", "fe80::1"),
        ("10.0.0.1", "unknown", "10.0.0.1"),
    ],
)
def test_a_forwarded_address_is_believed_only_from_a_trusted_proxy(settings, peer, forwarded, address):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/24")]
    sign_in(Client(REMOTE_ADDR=peer, headers={"X-Forwarded-For": forwarded}))
    assert audited("session.began")[0].details["address"] == address
