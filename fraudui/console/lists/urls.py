from django.urls import path

from fraudui.console.lists import api, views

app_name = "lists"

urlpatterns = [
    path("lists/", views.entries, {"stream": "calls", "kind": "block"}, name="index"),
    path("lists/entries/<int:entry_id>/remove/", views.remove, name="remove"),
    path("lists/<stream>/<kind>/", views.entries, name="entries"),
    path("lists/<stream>/<kind>/download/", views.download, name="download"),
    path("api/v1/lists/entries/<int:entry_id>/", api.OneEntry.as_view()),
    path("api/v1/lists/<stream>/<kind>/", api.Entries.as_view()),
    path("api/v1/lists/<stream>/<kind>/export/", api.ListFile.as_view()),
]
