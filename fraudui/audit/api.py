from typing import Any

from django.core.exceptions import ValidationError
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.generics import ListAPIView
from rest_framework.pagination import CursorPagination

from fraudui.audit.filters import Search
from fraudui.audit.models import AuditEntry
from fraudui.users.models import Role


class NewestFirst(CursorPagination):
    ordering = ("-time", "-id")
    page_size = 100

    def paginate_queryset(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().paginate_queryset(*args, **kwargs)
        except ValidationError:  # a damaged cursor that holds no time
            raise NotFound(self.invalid_cursor_message) from None


class AuditEntrySerializer(serializers.ModelSerializer):
    class Meta:
        model = AuditEntry
        fields = ["id", "time", "actor", "action", "subject", "details"]


class Entries(ListAPIView):
    """The audit log, newest first."""

    roles = (Role.LEAD,)
    queryset = AuditEntry.objects.all()
    serializer_class = AuditEntrySerializer
    pagination_class = NewestFirst
    filter_backends = [DjangoFilterBackend]
    filterset_class = Search
