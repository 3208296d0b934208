from django.core.exceptions import ValidationError
from django.http import QueryDict

from fraudui.cases.filters import QueueFilter
from fraudui.cases.models import SavedView
from fraudui.users.models import User

MOST_VIEWS = 20


def save_view(user: User, name: str, query: str) -> SavedView:
    """Replaces the user's view of that name."""
    chosen = QueueFilter(user, QueryDict(query))
    if not chosen.is_valid():
        raise ValidationError({"query": f"The queue does not know that {next(iter(chosen.errors))}."})
    if SavedView.objects.filter(user=user).exclude(name=name).count() >= MOST_VIEWS:
        raise ValidationError({"name": f"You have {MOST_VIEWS} saved views. Delete one first."})
    return SavedView.objects.update_or_create(user=user, name=name, defaults={"query": chosen.query})[0]


def delete_view(user: User, view_id: int) -> bool:
    return SavedView.objects.filter(user=user, pk=view_id).delete()[0] > 0
