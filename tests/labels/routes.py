from tests.users.roles import LEADS

ACCESS = {
    "incidents/": LEADS,
    "incidents/download/<name>/": LEADS,
    "api/v1/incidents/": LEADS,
}
