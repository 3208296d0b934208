from django.urls import path

from fraudui.operations import views

app_name = "operations"
urlpatterns = [
    path("system/status/", views.status, name="status"),
    path("system/status/retry/", views.retry, name="retry"),
]
