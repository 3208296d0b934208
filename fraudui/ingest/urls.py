from django.urls import include, path

from fraudui.ingest import views
from fraudui.ingest.api import events, imports
from fraudui.ingest.sources import views as sources
from fraudui.ingest.uploads import job_views
from fraudui.ingest.uploads import views as uploads

pages = [
    path("", views.index, name="index"),
    path("accounts/", views.accounts, name="accounts"),
    path("upload/", uploads.upload, name="upload"),
    path("jobs/<int:pk>/", job_views.job, name="job"),
    path("jobs/<int:pk>/discard/", job_views.discard, name="discard"),
    path("imports/<int:pk>/", views.report, name="import"),
    path("imports/<int:pk>/rejects.csv", views.rejects, name="rejects"),
    path("imports/<int:pk>/withdraw/", views.withdraw, name="withdraw"),
    path("imports/<int:pk>/read-again/", job_views.read_again, name="read-again"),
    path("new-source/", sources.edit, name="new-source"),
    path("sources/<slug:name>/", sources.source, name="source"),
    path("sources/<slug:name>/edit/", sources.edit, name="edit-source"),
    path("sources/<slug:name>/<slug:deed>/", sources.act, name="act-on-source"),
]

urlpatterns = [
    path("data/", include((pages, "ingest"))),
    path("api/v1/events/<str:stream>/", events.Events.as_view(), name="api-events"),
    path("api/v1/status/", events.Status.as_view(), name="api-status"),
    path("api/v1/imports/", imports.Imports.as_view(), name="api-imports"),
    path("api/v1/imports/<int:pk>/", imports.Report.as_view(), name="api-import"),
    path("api/v1/imports/<int:pk>/rejects/", imports.Rejects.as_view(), name="api-import-rejects"),
    path("api/v1/imports/<int:pk>/withdraw/", imports.Withdraw.as_view(), name="api-import-withdraw"),
    path("api/v1/imports/<int:pk>/reread/", imports.ReadAgain.as_view(), name="api-import-reread"),
]
