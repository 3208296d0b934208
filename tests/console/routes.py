from tests.users.roles import LEADS

TUNING = ["", "queue/", "segments/", "segments/arrange/", "rules/", "rules/arrange/", "draft/", "shadow/", "runs/"]
TUNING += ["versions/", "versions/<int:version_id>/roll-back/"]
TUNING += [f"runs/<int:run_id>/{part}" for part in ("", "progress/", "cancel/", "adopt/")]
LEARNING = ["", "models/<int:model_id>/", "labels/", "labels/<int:import_id>/withdraw/", "sample/", "rules/"]

ACCESS = dict.fromkeys(
    [
        "tuning/",
        *(f"tuning/<stream>/{part}" for part in TUNING),
        "learning/",
        "learning/checks/<int:check_id>/",
        *(f"learning/<stream>/{part}" for part in LEARNING),
        "api/v1/labels/",
        "api/v1/labels/<int:import_id>/",
        "lists/",
        "lists/entries/<int:entry_id>/remove/",
        "lists/<stream>/<kind>/",
        "lists/<stream>/<kind>/download/",
        "api/v1/lists/entries/<int:entry_id>/",
        "api/v1/lists/<stream>/<kind>/",
        "api/v1/lists/<stream>/<kind>/export/",
    ],
    LEADS,
)
