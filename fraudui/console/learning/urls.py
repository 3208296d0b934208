from django.urls import path

from fraudui.console.learning import api, views

app_name = "learning"

urlpatterns = [
    path("learning/", views.models, {"stream": "calls"}, name="index"),
    path("learning/checks/<int:check_id>/", views.judge, name="judge"),
    path("learning/<stream>/", views.models, name="models"),
    path("learning/<stream>/models/<int:model_id>/", views.model, name="model"),
    path("learning/<stream>/labels/", views.labels, name="labels"),
    path("learning/<stream>/labels/<int:import_id>/withdraw/", views.withdraw, name="withdraw"),
    path("learning/<stream>/sample/", views.sample, name="sample"),
    path("learning/<stream>/rules/", views.rules, name="rules"),
    path("api/v1/labels/", api.Labels.as_view()),
    path("api/v1/labels/<int:import_id>/", api.Withdrawal.as_view()),
]
