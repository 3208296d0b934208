from tests.users.roles import LEADS

ACCESS = {
    "reports/": LEADS,
    "reports/<name>/": LEADS,
    **{f"api/v1/reports/{name}/": LEADS for name in ("queue", "hits", "speed", "loss", "analysts", "drift")},
}
