from django.urls import path

from fraudui.cases import api, views
from fraudui.cases.activity import views as activity

app_name = "cases"

urlpatterns = [
    path("", views.queue, name="queue"),
    path("cases/<int:case_id>/", views.case_page, name="case"),
    path("cases/<int:case_id>/timeline/", activity.timeline_part, name="timeline"),
    path("cases/<int:case_id>/graph/", activity.graph_part, name="graph"),
    path("cases/<int:case_id>/events/", activity.events_part, name="events"),
    path("cases/<int:case_id>/events/<place>/", activity.records_part, name="records"),
    path("api/v1/cases/", api.CaseList.as_view(), name="api-list"),
    path("api/v1/cases/<int:case_id>/", api.CaseDetail.as_view(), name="api-detail"),
    path("api/v1/cases/<int:case_id>/disposition/", api.Disposition.as_view(), name="api-disposition"),
]
