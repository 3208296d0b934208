from django.urls import include, path

from fraudui.health import health

handler500 = "fraudui.operations.errors.server_error"

urlpatterns = [
    path("health/", health, name="health"),
    path("", include("fraudui.users.urls")),
    path("", include("fraudui.cases.urls")),
    path("", include("fraudui.labels.urls")),
    path("", include("fraudui.ingest.urls")),
    path("", include("fraudui.accounts.urls")),
    path("", include("fraudui.console.urls")),
    path("", include("fraudui.reports.urls")),
    path("", include("fraudui.alerts.urls")),
    path("", include("fraudui.audit.urls")),
    path("", include("fraudui.operations.urls")),
]
