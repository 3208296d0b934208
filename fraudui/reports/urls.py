from django.urls import path

from fraudui.reports import api, views
from fraudui.reports.catalogue import REPORTS

app_name = "reports"

urlpatterns = [
    path("reports/", views.report, name="index"),
    path("reports/<name>/", views.report, name="report"),
    *(path(f"api/v1/reports/{name}/", api.view_of(report).as_view()) for name, report in REPORTS.items()),
]
