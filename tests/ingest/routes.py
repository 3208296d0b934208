from tests.users.roles import LEADS, SIGNED_IN

ACCESS = {
    "api/v1/events/<str:stream>/": {"ingest", *LEADS},
    "api/v1/status/": SIGNED_IN,
    "api/v1/imports/": LEADS,
    "api/v1/imports/<int:pk>/": LEADS,
    "api/v1/imports/<int:pk>/rejects/": LEADS,
    "api/v1/imports/<int:pk>/withdraw/": LEADS,
    "api/v1/imports/<int:pk>/reread/": LEADS,
    "data/": LEADS,
    "data/accounts/": LEADS,
    "data/upload/": LEADS,
    "data/jobs/<int:pk>/": LEADS,
    "data/jobs/<int:pk>/discard/": LEADS,
    "data/imports/<int:pk>/": LEADS,
    "data/imports/<int:pk>/rejects.csv": LEADS,
    "data/imports/<int:pk>/withdraw/": LEADS,
    "data/imports/<int:pk>/read-again/": LEADS,
    "data/new-source/": LEADS,
    "data/sources/<slug:name>/": LEADS,
    "data/sources/<slug:name>/edit/": LEADS,
    "data/sources/<slug:name>/<slug:deed>/": LEADS,
}
