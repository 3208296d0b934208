from django.urls import path

from fraudui.alerts import views
from fraudui.alerts.metrics.api import Metrics

app_name = "alerts"

urlpatterns = [
    path("alerts/", views.index, name="index"),
    path("alerts/add/<kind>/", views.add, name="add"),
    path("alerts/<int:target_id>/", views.change, name="change"),
    path("alerts/<int:target_id>/test/", views.test, name="test"),
    path("alerts/<int:target_id>/retry/", views.retry, name="retry"),
    path("alerts/<int:target_id>/remove/", views.remove, name="remove"),
    # Prometheus's default path, which has no final slash.
    path("metrics", Metrics.as_view(), name="metrics"),
]
