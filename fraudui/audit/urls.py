from django.urls import path

from fraudui.audit import api, views

app_name = "audit"
urlpatterns = [
    path("system/audit/", views.log, name="log"),
    path("api/v1/audit/", api.Entries.as_view(), name="api"),
]
