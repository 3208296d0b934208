from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from fraudui.console.learning import label_imports
from fraudui.console.learning.forms import LabelFileForm
from fraudui.console.models import LabelImport
from fraudui.console.pages import body_of
from fraudui.ingest.api.errors import api_errors
from fraudui.labels.parameters import checked, described
from fraudui.users.models import Role


class LabelImportSerializer(serializers.ModelSerializer[LabelImport]):
    id = serializers.IntegerField(allow_null=True, help_text="Null after a dry run.")
    counts = serializers.DictField(child=serializers.IntegerField(), help_text=", ".join(label_imports.COUNTS))
    warnings = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = LabelImport
        fields = ["id", "counts", "warnings"]


class Labels(APIView):
    roles = (Role.LEAD,)

    @extend_schema(
        parameters=described(LabelFileForm),
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses={200: LabelImportSerializer, 400: OpenApiTypes.OBJECT},
    )
    def post(self, request: Request) -> Response:
        """Imports a labels file, or an export of incidents. The body is the file."""
        intake, options = checked(LabelFileForm, request).chosen()
        with api_errors(LabelFileForm.base_fields):
            name = "labels.csv" if request.content_type.startswith("text/csv") else "labels"
            done = label_imports.import_labels(intake.load(body_of(request), name), intake, options, request.user)
        return Response(LabelImportSerializer(done).data)


class Withdrawal(APIView):
    roles = (Role.LEAD,)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, import_id: int) -> Response:
        """Takes back the labels of an import."""
        label_imports.withdraw(import_id, request.user)
        return Response(status=204)
