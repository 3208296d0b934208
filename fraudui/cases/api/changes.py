from uuid import UUID

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from fraudui.cases import actions, queries
from fraudui.cases.api.cases import AnalystView
from fraudui.cases.api.serializers import ConflictSerializer, OutcomeSerializer
from fraudui.cases.inputs import ChangeSerializer, SavedViewSerializer, as_bad_request, checked

OUTCOMES = {200: OutcomeSerializer, 409: ConflictSerializer}


class Changes(AnalystView):
    @extend_schema(request=ChangeSerializer, responses=OUTCOMES)
    def post(self, request: Request) -> Response:
        """Assigns, escalates, snoozes, annotates or decides up to 200 cases. More than one needs a `note`."""
        with as_bad_request():
            return _told(actions.apply(request.user, **checked(ChangeSerializer, request.data)))


class Undo(AnalystView):
    @extend_schema(request=None, responses=OUTCOMES)
    def post(self, request: Request, change_id: str) -> Response:
        """Undoes a change on each of its cases that has not moved on since."""
        return _told(actions.undo(request.user, known_change(change_id)))


class SavedViews(AnalystView):
    @extend_schema(responses=SavedViewSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your saved views of the queue."""
        return Response(SavedViewSerializer(queries.saved_views(request.user), many=True).data)

    @extend_schema(request=SavedViewSerializer, responses={201: SavedViewSerializer})
    def post(self, request: Request) -> Response:
        """Gives a name to a query string of the queue."""
        with as_bad_request():
            view = actions.save_view(request.user, **checked(SavedViewSerializer, request.data))
        return Response(SavedViewSerializer(view).data, status=201)


class SavedView(AnalystView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, view_id: int) -> Response:
        if not actions.delete_view(request.user, view_id):
            raise Http404
        return Response(status=204)


def known_change(text: str) -> UUID:
    try:
        change = UUID(text)
    except ValueError as error:
        raise Http404 from error
    if not queries.change_exists(change):
        raise Http404
    return change


def _told(outcome: actions.Outcome) -> Response:
    if not outcome.done:
        return Response({"detail": " ".join(outcome.refused)}, status=409)
    return Response(OutcomeSerializer(outcome).data)
