from django.urls import path

from fraudui.console.tuning import editing, publishing, studying

app_name = "tuning"

urlpatterns = [
    path("tuning/", editing.weights, {"stream": "calls"}, name="index"),
    path("tuning/<stream>/", editing.weights, name="weights"),
    path("tuning/<stream>/queue/", editing.queue, name="queue"),
    *(path(f"tuning/<stream>/{part}/", editing.rules, {"part": part}, name=part) for part in ("segments", "rules")),
    *(path(f"tuning/<stream>/{part}/arrange/", editing.arrange, {"part": part}) for part in ("segments", "rules")),
    path("tuning/<stream>/draft/", publishing.draft, name="draft"),
    path("tuning/<stream>/shadow/", publishing.shadow, name="shadow"),
    path("tuning/<stream>/versions/", publishing.versions, name="versions"),
    path("tuning/<stream>/versions/<int:version_id>/roll-back/", publishing.roll_back, name="roll-back"),
    path("tuning/<stream>/runs/", studying.start, name="start"),
    path("tuning/<stream>/runs/<int:run_id>/", studying.run_page, name="run"),
    path("tuning/<stream>/runs/<int:run_id>/progress/", studying.progress, name="progress"),
    path("tuning/<stream>/runs/<int:run_id>/cancel/", studying.cancel, name="cancel"),
    path("tuning/<stream>/runs/<int:run_id>/adopt/", studying.adopt, name="adopt"),
]
