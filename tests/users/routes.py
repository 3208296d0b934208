from tests.users.roles import ADMINS, ANALYSTS, ANYONE, SIGNED_IN

ACCESS = {
    "health/": ANYONE,
    "sign-in/": ANYONE,
    "sign-in/code/": ANYONE,
    "sign-in/sso/": ANYONE,
    "sign-in/sso/callback/": ANYONE,
    "sign-out/": SIGNED_IN,
    "me/": ANALYSTS,
    "me/password/": ANALYSTS,
    "me/two-factor/": ANALYSTS,
    "tokens/<int:pk>/revoke/": ANALYSTS,
    "system/users/": ADMINS,
    "system/users/<int:pk>/": ADMINS,
    "system/users/<int:pk>/change/": ADMINS,
    "system/tokens/": ADMINS,
}
