from django.urls import path

from fraudui.tuning import views

app_name = "tuning"

urlpatterns = [
    path("tuning/", views.tuning, {"name": "calls"}, name="index"),
    path("tuning/<name>/", views.tuning, name="stream"),
]
