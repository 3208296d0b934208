from django.urls import path

from fraudui.cases.api import activity, cases
from fraudui.cases.api import changes as api_changes
from fraudui.cases.api.schema import Schema, reference
from fraudui.cases.views import case, changes, queue

app_name = "cases"

urlpatterns = [
    path("", queue.queue, name="queue"),
    path("cases/news/", queue.news, name="news"),
    path("cases/next/", changes.take_next, name="next"),
    path("cases/change/", changes.change, name="change"),
    path("cases/undo/", changes.undo, name="undo"),
    path("cases/views/", changes.save_view, name="save-view"),
    path("cases/views/<int:view_id>/delete/", changes.delete_view, name="delete-view"),
    path("cases/<int:case_id>/", case.case_page, name="case"),
    path("cases/<int:case_id>/change/", changes.change, name="change"),
    path("cases/<int:case_id>/take-back/", changes.take_back, name="take-back"),
    path("cases/<int:case_id>/report/", case.report, name="report"),
    path("cases/<int:case_id>/accounts/<int:offset>/", case.more_accounts, name="accounts"),
    path("cases/<int:case_id>/neighbour/<side>/", case.neighbour, name="neighbour"),
    path("cases/<int:case_id>/<name>/", case.part, name="part"),
    path("api/v1/cases/", cases.CaseList.as_view(), name="api-list"),
    path("api/v1/cases/next/", cases.NextCase.as_view()),
    path("api/v1/cases/<int:case_id>/", cases.CaseDetail.as_view(), name="api-detail"),
    path("api/v1/cases/<int:case_id>/disposition/", cases.Disposition.as_view(), name="api-disposition"),
    path("api/v1/cases/<int:case_id>/accounts/", cases.TouchedAccounts.as_view()),
    path("api/v1/cases/<int:case_id>/timeline/", activity.Timeline.as_view()),
    path("api/v1/cases/<int:case_id>/comparison/", activity.Comparison.as_view()),
    path("api/v1/cases/<int:case_id>/contacts/", activity.Contacts.as_view()),
    path("api/v1/cases/<int:case_id>/events/", activity.Events.as_view()),
    path("api/v1/cases/<int:case_id>/events/<str:place>/records/", activity.Records.as_view()),
    path("api/v1/changes/", api_changes.Changes.as_view()),
    path("api/v1/changes/<str:change_id>/undo/", api_changes.Undo.as_view()),
    path("api/v1/views/", api_changes.SavedViews.as_view()),
    path("api/v1/views/<int:view_id>/", api_changes.SavedView.as_view()),
    path("api/v1/schema/", Schema.as_view(), name="api-schema"),
    path("docs/api/", reference, name="api-docs"),
]
