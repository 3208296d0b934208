from tests.users.roles import ANYONE, SIGNED_IN

ACCESS = {
    "health/": ANYONE,
    "sign-in/": ANYONE,
    "sign-out/": SIGNED_IN,
}
