"""Where an analyst goes next. The queue's filter travels in the query string, so that they stay in their view."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from fraudui.cases import actions
from fraudui.cases.filters import QueueFilter
from fraudui.users.permissions import SignedInRequest


def working_view(request: SignedInRequest) -> QueueFilter:
    chosen = QueueFilter(request.user, request.GET)
    if not chosen.is_valid():
        chosen = QueueFilter(request.user, {})
        chosen.is_valid()
    return chosen


def go_to(request: SignedInRequest, case_id: int | None = None) -> HttpResponse:
    """A case, or else the queue."""
    address = reverse("cases:case", args=[case_id]) if case_id else reverse("cases:queue")
    query = working_view(request).query
    return redirect(f"{address}?{query}" if query else address)


def on_to_the_next(request: SignedInRequest, done_with: int) -> HttpResponse:
    following = actions.take_next(request.user, working_view(request).to_work().exclude(pk=done_with), own_too=True)
    return go_to(request, following.pk if following else None)


def offer_undo(request: SignedInRequest, text: str, change: UUID, on_a_case: bool = True) -> None:
    """components/message.html draws the button. Undoing leads back to where the change was made."""
    messages.success(request, text, extra_tags=f"undo {change} {'case' if on_a_case else 'queue'}")
