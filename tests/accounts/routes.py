from tests.cases.routes import ACTIVITY
from tests.users.roles import ANALYSTS

ACCESS = {
    "accounts/": ANALYSTS,
    "accounts/<key>/": ANALYSTS,
    "accounts/<key>/reports/<int:label_id>/withdraw/": ANALYSTS,
    "accounts/<key>/<period>/<name>/": ANALYSTS,
    "api/v1/accounts/": ANALYSTS,
    **{f"api/v1/accounts/<str:key>/{rest}": ANALYSTS for rest in (*ACTIVITY, "reports/", "reports/<int:label_id>/")},
}
