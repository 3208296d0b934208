from django.urls import path

from fraudui.labels import api, views

app_name = "labels"

urlpatterns = [
    path("incidents/", views.incidents, name="incidents"),
    path("incidents/download/<name>/", views.download, name="download"),
    path("api/v1/incidents/", api.Incidents.as_view(), name="api-incidents"),
]
