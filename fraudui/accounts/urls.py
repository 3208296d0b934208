from django.urls import path

from fraudui.accounts import api, views

app_name = "accounts"

urlpatterns = [
    path("accounts/", views.found, name="found"),
    path("accounts/<key>/", views.account_page, name="account"),
    path("accounts/<key>/reports/<int:label_id>/withdraw/", views.withdraw, name="withdraw"),
    path("accounts/<key>/<period>/<name>/", views.part, name="part"),
    path("api/v1/accounts/", api.AccountSearch.as_view()),
    path("api/v1/accounts/<str:key>/", api.AccountDetail.as_view()),
    path("api/v1/accounts/<str:key>/timeline/", api.Timeline.as_view()),
    path("api/v1/accounts/<str:key>/comparison/", api.Comparison.as_view()),
    path("api/v1/accounts/<str:key>/contacts/", api.Contacts.as_view()),
    path("api/v1/accounts/<str:key>/events/", api.Events.as_view()),
    path("api/v1/accounts/<str:key>/events/<str:place>/records/", api.Records.as_view()),
    path("api/v1/accounts/<str:key>/reports/", api.Reports.as_view()),
    path("api/v1/accounts/<str:key>/reports/<int:label_id>/", api.Report.as_view()),
]
