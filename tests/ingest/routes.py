from tests.users.roles import LEADS, SIGNED_IN

ACCESS = {
    "api/v1/events/<str:stream>/": {"ingest", *LEADS},
    "api/v1/status/": SIGNED_IN,
}
