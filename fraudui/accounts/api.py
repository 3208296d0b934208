from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from fraudui.accounts import actions, queries
from fraudui.audit.actions import audit
from fraudui.cases.activity.scope import Scope
from fraudui.cases.api import activity
from fraudui.cases.api.cases import AnalystView
from fraudui.cases.api.serializers import BreakdownSerializer, UtcField, UtcSerializer, described, key_field
from fraudui.cases.inputs import FraudSerializer, as_bad_request, checked
from fraudui.cases.queries import cases_of, sibling_accounts
from fraudui.labels.models import Label


class SearchQuery(serializers.Serializer):
    q = serializers.CharField(max_length=200, help_text="The whole name of an account or a customer.")


class PeriodQuery(serializers.Serializer):
    start = serializers.DateTimeField(default=None, allow_null=True)
    end = serializers.DateTimeField(default=None, allow_null=True)


class MissedFraudSerializer(FraudSerializer):
    start = serializers.DateTimeField()
    end = serializers.DateTimeField()


class AccountLabelSerializer(UtcSerializer):
    label = serializers.CharField()
    source = serializers.CharField()
    holder = serializers.CharField(allow_blank=True)

    class Meta:
        model = Label
        fields = ["id", "label", "source", "kind", "holder", "loss", "currency", "start", "end", "known_at", "case"]


class AccountSerializer(serializers.Serializer):
    account_key = key_field()
    stream = serializers.CharField()
    namespace = serializers.CharField(allow_blank=True)
    account = serializers.CharField()
    customer = serializers.CharField(allow_null=True)
    segment = serializers.CharField(allow_null=True)
    last_seen = UtcField()


class AccountDetailSerializer(AccountSerializer):
    start = UtcField()
    end = UtcField()
    breakdown = BreakdownSerializer(allow_null=True, help_text="At the period's riskiest moment.")
    cases = serializers.ListField(child=serializers.IntegerField())
    labels = AccountLabelSerializer(many=True)
    other_accounts = serializers.ListField(child=key_field(), help_text="Of the same customer.")


class AccountSearch(AnalystView):
    @extend_schema(operation_id="accounts_list", parameters=[SearchQuery], responses=AccountSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Finds accounts, whether or not they have a case."""
        return Response(
            AccountSerializer(queries.search(checked(SearchQuery, request.query_params)["q"]), many=True).data
        )


class OfAccount(AnalystView):
    def scope(self) -> Scope:
        account = queries.account_or_404(self.kwargs["key"])
        with as_bad_request():
            return queries.scope_of(account, **checked(PeriodQuery, self.request.query_params))


class AccountDetail(OfAccount):
    @extend_schema(parameters=[PeriodQuery], responses=AccountDetailSerializer)
    def get(self, request: Request, key: str) -> Response:
        """An account, and its breakdown for a period: by default, its latest week."""
        account, scope = queries.account_or_404(key), self.scope()
        try:
            peak = queries.peak(scope)
        except queries.TooBusy as refusal:
            raise serializers.ValidationError({"start": [str(refusal)]}) from refusal
        audit(request.user, "account.viewed", account.account, stream=account.stream)
        added = {
            "start": scope.start,
            "end": scope.end,
            "breakdown": peak and described(*peak),
            "cases": [case.pk for case in cases_of(account.account_key)],
            "labels": queries.labels_of(account),
            "other_accounts": [each.account_key for each in sibling_accounts(account.account_key)],
        }
        return Response(AccountDetailSerializer(vars(account) | added).data)


class Reports(AnalystView):
    @extend_schema(request=MissedFraudSerializer, responses={201: AccountLabelSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Reports fraud that the queue missed."""
        account = queries.account_or_404(key)
        with as_bad_request():
            label = actions.report_fraud(account, request.user, **checked(MissedFraudSerializer, request.data))
        return Response(AccountLabelSerializer(label).data, status=201)


class Report(AnalystView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str, label_id: int) -> Response:
        """Withdraws a report."""
        actions.withdraw_report(queries.account_or_404(key), request.user, label_id)
        return Response(status=204)


with_period = extend_schema_view(get=extend_schema(parameters=[PeriodQuery]))


@with_period
class Events(OfAccount, activity.Events):
    pass


@with_period
class Contacts(OfAccount, activity.Contacts):
    pass


@with_period
class Timeline(OfAccount, activity.Timeline):
    pass


@with_period
class Comparison(OfAccount, activity.Comparison):
    pass


class Records(OfAccount, activity.Records):
    pass
