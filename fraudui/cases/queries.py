"""Reading one case and what lies around it. `queue` lists cases, and `activity` reads their events."""

from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.shortcuts import get_object_or_404

from fraudui.cases.models import Case, Contact, CustomerAccount, Evidence, HistoryEntry, SavedView, Touch
from fraudui.cases.queue import for_display
from fraudui.cases.words import moment_in_words
from fraudui.store.models import Import
from fraudui.users.models import ACTS_AS, Role, User

MOST_RELATED = 10
MOST_OFFERED = 200
MOSTLY = 0.8


def case_or_404(case_id: int) -> Case:
    return get_object_or_404(for_display(Case.objects.all()), pk=case_id)


def anything_imported() -> bool:
    return Import.objects.exclude(state=Import.State.WITHDRAWN).exists()


def opening_evidence(case: Case) -> Evidence:
    return case.evidence.earliest("id")


def peak_evidence(case: Case) -> Evidence:
    return case.evidence.latest("id")


def history(case: Case) -> QuerySet[HistoryEntry]:
    return case.history.select_related("user").order_by("id")


def change_exists(change: UUID) -> bool:
    return HistoryEntry.objects.filter(change=change).exists()


def cases_of(account_key: int, but: int | None = None) -> list[Case]:
    """The account's own, and the campaigns that touched it, newest first."""
    touches = Touch.objects.filter(account_key=account_key)
    was_hit = Exists(touches.filter(case=OuterRef("pk"), hit=True))
    campaigns = Case.objects.filter(pk__in=touches.values("case")).annotate(hit_this_account=was_hit)
    both = (Case.objects.filter(account_key=account_key), campaigns)
    found = [case for cases in both for case in cases.exclude(pk=but or 0).order_by("-opened")[:MOST_RELATED]]
    return sorted(found, key=lambda case: case.opened, reverse=True)[:MOST_RELATED]


def sibling_accounts(account_key: int) -> QuerySet[CustomerAccount]:
    """The customer's other accounts, with one more than is shown."""
    customer = CustomerAccount.objects.filter(account_key=account_key).values("customer_key")
    siblings = CustomerAccount.objects.filter(customer_key=Subquery(customer)).exclude(account_key=account_key)
    has_case = Exists(Case.objects.filter(account_key=OuterRef("account_key"), state=Case.State.OPEN))
    return siblings.annotate(has_open_case=has_case).order_by("-has_open_case", "account")[: MOST_RELATED + 1]


def contacts_to_list(case: Case) -> tuple[list[Contact], list[Contact]]:
    """Those new to the account, as the suggested and the rest. Its usual ones are most likely honest.

    An owner goes on meeting new contacts during an attack, so one met once beside many met often is not suggested.
    """
    new = list(case.contacts.filter(new=True).exclude(field="device").order_by("-events", "value")[:MOST_OFFERED])
    repeated = [each for each in new if each.events > 1]
    if sum(each.events for each in repeated) < MOSTLY * sum(each.events for each in new):
        return new, []
    return repeated, new[len(repeated) :]


def analysts() -> QuerySet[User]:
    roles = [role for role, acts in ACTS_AS.items() if Role.ANALYST in acts]
    return User.objects.filter(is_active=True, role__in=roles).order_by("username")


def saved_views(user: User) -> QuerySet[SavedView]:
    return SavedView.objects.filter(user=user).order_by("name")


def last_verdict(case: Case) -> HistoryEntry | None:
    closed = case.state == Case.State.CLOSED
    return history(case).filter(kind=HistoryEntry.Kind.DECIDED).last() if closed else None


def outcome_in_words(case: Case) -> str:
    """What became of a case that is no longer open."""
    if entry := last_verdict(case):
        return f"Case {case.pk} was already closed as {case.verdict} by {entry.user} on {moment_in_words(entry.time)}."
    return f"Case {case.pk} was {case.state}."
