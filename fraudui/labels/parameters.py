"""A form as the query parameters of an API view."""

from typing import Any, TypeVar

from django import forms
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import ValidationError
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from fraudui.labels.periods import MomentField

Form = TypeVar("Form", bound=forms.Form)


class FileView(APIView):
    """Answers with something other than JSON."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[JSONRenderer, str]:
        """Only errors go through a renderer, so `Accept: text/csv` is no reason to refuse."""
        return JSONRenderer(), JSONRenderer.media_type


def checked(form_class: type[Form], request: Request) -> Form:
    """A misspelt filter is refused: ignoring it would hand over more than was asked for."""
    form = form_class(request.query_params)
    known = f"There is no such parameter. Choose from {', '.join(form.fields)}."
    if errors := {name: [known] for name in request.query_params if name not in form.fields} | dict(form.errors):
        raise ValidationError(errors)
    return form


def described(form_class: type[forms.Form]) -> list[OpenApiParameter]:
    return [OpenApiParameter(name, str, **_details(field)) for name, field in form_class.base_fields.items()]


def _details(field: Any) -> dict[str, Any]:
    if isinstance(field, MomentField):
        return {"description": "A date or an ISO 8601 time. Both ends of a period are included."}
    if isinstance(field, forms.ChoiceField):
        choices: Any = field.choices
        many = isinstance(field, forms.MultipleChoiceField)
        return {"enum": [value for value, _ in choices if value], "many": many, "explode": many or None}
    return {}
