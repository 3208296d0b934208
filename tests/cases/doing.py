"""What analysts do, through the API."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from tests.users.cast import with_token


def post(address, role="analyst", **body):
    return with_token(role).post(f"/api/v1/{address}/", body, "application/json")


def get(address, role="analyst", **query):
    response = with_token(role).get(f"/api/v1/{address}/", query)
    assert response.status_code == 200, response.content
    return response.json()


def verdict(case, given, role="analyst", **body):
    return post(f"cases/{case.pk}/disposition", role, verdict=given, **body)


def undo_verdict(case):
    return with_token("analyst").delete(f"/api/v1/cases/{case.pk}/disposition/")


def change(action, *cases, role="analyst", **body):
    return post("changes", role, action=action, cases=[case.pk for case in cases], **body)


def undo(response):
    return post(f"changes/{response.json()['change']}/undo")


def shown(case):
    return get(f"cases/{case.pk}")


def queue(role="analyst", **query):
    return [case["account"] for case in get("cases", role, **query)["results"]]


def history(case):
    return [entry["text"] for entry in shown(case)["history"]]


def at_once(deed, clients):
    together = Barrier(len(clients))

    def race(client):
        together.wait()
        try:
            return deed(client)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(clients)) as threads:
        return list(threads.map(race, clients))
