from django.urls import path

from fraudui.ingest import api

urlpatterns = [
    path("api/v1/events/<str:stream>/", api.Events.as_view(), name="api-events"),
    path("api/v1/status/", api.Status.as_view(), name="api-status"),
]
