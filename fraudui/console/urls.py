from django.urls import include, path

urlpatterns = [
    path("", include("fraudui.console.tuning.urls")),
    path("", include("fraudui.console.learning.urls")),
    path("", include("fraudui.console.lists.urls")),
]
