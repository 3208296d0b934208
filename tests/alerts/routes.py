from tests.users.roles import ADMINS, LEADS, SIGNED_IN

ACCESS = {
    "alerts/": LEADS,
    "alerts/add/<kind>/": ADMINS,
    "alerts/<int:target_id>/": ADMINS,
    "alerts/<int:target_id>/test/": ADMINS,
    "alerts/<int:target_id>/retry/": ADMINS,
    "alerts/<int:target_id>/remove/": ADMINS,
    "metrics": SIGNED_IN,
}
