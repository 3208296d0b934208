from tests.users.roles import LEADS

ACCESS = {
    "tuning/": LEADS,
    "tuning/<name>/": LEADS,
}
