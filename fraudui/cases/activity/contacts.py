"""Whom an account dealt with in a period and before it. For a campaign, the accounts that it touched."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from heapq import nlargest

from django.db.models import Count, F, Max, Q
from django.db.models.expressions import RawSQL

from fraudui.cases.activity.scope import Scope
from fraudui.cases.models import OPEN_OR_FRAUD, Case, Touch, Verdict
from fraudui.lists.models import Entry

MOST_A_SIDE = 10
MOST_READ = 30_000
MOST_CHECKED = 1000
MOST_CASES = 6
# A grouping will do once the nodes drawn hold this much of their side's events.
ENOUGH = 0.8


def _network(parts: int) -> Callable[[str], str]:
    def prefix(address: str) -> str:
        mark, kept = (".", parts) if "." in address else (":", parts + 1)
        return mark.join(address.split(mark)[:kept]) + mark

    return prefix


# The ways to group each kind of contact, from the finest to the coarsest.
RANGES: dict[str, list[Callable[[str], str]]] = {
    "number": [
        lambda number: number[:-2],
        lambda number: number[:-4],
        lambda number: number[:6],
        lambda number: number[:3],
    ],
    "ip": [_network(3), _network(2)],
}


@dataclass
class Node:
    """One contact, a range of them, or (with no name) all the rest."""

    name: str | None
    new: bool
    """In a campaign: hit, and not merely targeted."""
    during: int
    """Events in the period."""
    earlier: int
    country: str | None = None
    members: int = 1
    listed: bool = False
    cases: list[Case] = field(default_factory=list)
    """Other open or fraud cases that share it."""

    @property
    def known_fraud(self) -> bool:
        return self.listed or any(case.verdict == Verdict.FRAUD for case in self.cases)


@dataclass(frozen=True)
class View:
    """Which of the contacts to draw."""

    by: str
    within: str = ""
    side: str = ""
    skip: int = 0


def contacts(scope: Scope, view: View) -> list[Node]:
    """The usual ones and then the new, known fraud and then the busiest first."""
    found = _touched(scope.campaign) if scope.campaign and view.by == "account" else _met(scope, view)
    _mark(scope, view.by, found[:MOST_CHECKED])
    found.sort(key=_foremost)
    sides = [new for new, name in ((False, "usual"), (True, "new")) if view.side in ("", name)]
    return [node for new in sides for node in _side([each for each in found if each.new == new], view)]


def _met(scope: Scope, view: View) -> list[Node]:
    counted = (
        scope.compared(view.by)
        .filter(Q((f"{view.by}__startswith", view.within)))
        .values_list(view.by)
        .annotate(
            during=Count("time", filter=Q(time__gte=scope.start)),
            earlier=Count("time", filter=Q(time__lt=scope.start)),
            place=Max("country"),
        )
        .order_by("-during", "-earlier", view.by)
    )
    # A call's country is its number's, which says nothing of the address that it came from.
    placed = view.by == scope.stream.contact
    return [
        Node(name, not earlier, during, earlier, place if placed else None)
        for name, during, earlier, place in counted[:MOST_READ]
    ]


def _touched(campaign: Case) -> list[Node]:
    counted = campaign.touches.values_list("account").annotate(
        hits=Count("time", filter=Q(hit=True)), events=Count("*")
    )
    ordered = counted.order_by("-hits", "-events", "account")
    return [Node(name, hits > 0, events, 0) for name, hits, events in ordered[:MOST_READ]]


def _mark(scope: Scope, by: str, nodes: list[Node]) -> None:
    named = {node.name: node for node in nodes if node.name}
    patterns = defaultdict(list)
    for name, node in named.items():
        for pattern in _patterns(by, name):
            patterns[pattern].append(node)
    entries = Entry.objects.filter(stream=scope.stream.name, kind=Entry.Kind.BLOCK, field=by, removed_position=None)
    current = entries.filter(Q(expires=None) | Q(expires__gt=scope.start), value__in=_many(patterns))
    for pattern in current.values_list("value", flat=True):
        for node in patterns[pattern]:
            node.listed = True

    active = _many(name for name, node in named.items() if node.during)
    suspect = Case.objects.filter(OPEN_OR_FRAUD, stream=scope.stream.name)
    suspect = suspect.only("account", "link", "state", "verdict", "reason")
    if by == "account":
        keys = Touch.objects.filter(case=scope.case, account__in=active).values("account_key")
        shared = [(case.account, case) for case in suspect.filter(account_key__in=keys)[:MOST_CHECKED]]
    else:
        others = suspect.exclude(account_key=scope.account_key)
        sharing = others.filter(contacts__field=by, contacts__value__in=active, contacts__new=True)
        shared = [(vars(case)["shared"], case) for case in sharing.annotate(shared=F("contacts__value"))[:MOST_CHECKED]]
    for name, case in shared:
        if name in named:
            named[name].cases.append(case)


def _many(values: Iterable[str]) -> RawSQL:
    """As one parameter. The ORM and the driver take longer over ten thousand than the query does."""
    return RawSQL("SELECT unnest(%s::text[])", [list(values)])


def _patterns(by: str, name: str) -> list[str]:
    """How a list would name this contact, or a range that holds it."""
    if by == "number":
        return [name, *(name[:length] + "*" for length in range(2, min(len(name), 16) + 1))]
    if by == "ip" and name.count(".") == 3:
        return [name, *(f"{_network(parts)(name)}{'.'.join('0' * (4 - parts))}/{8 * parts}" for parts in (1, 2, 3))]
    return [name]


def _side(nodes: list[Node], view: View) -> list[Node]:
    ranges = defaultdict(list)
    for name, node in zip(_range_names(nodes, view), nodes, strict=True):
        ranges[name].append(node)
    grouped = sorted((_merged(name, members) for name, members in ranges.items()), key=_foremost)
    shown, rest = grouped[view.skip :][:MOST_A_SIDE], grouped[view.skip + MOST_A_SIDE :]
    return [*shown, _merged(None, rest)] if rest else shown


def _range_names(nodes: list[Node], view: View) -> list[str]:
    """For each node, by the finest grouping that will do. Only names are tried, since there may be many thousands."""
    own = [node.name or "" for node in nodes]
    weights, names = [_weight(node) for node in nodes], own
    for prefix_of in RANGES.get(view.by, []):
        totals: dict[str, int] = defaultdict(int)
        for name, weight in zip(names, weights, strict=True):
            totals[name] += weight
        if sum(nlargest(MOST_A_SIDE, totals.values())) >= ENOUGH * sum(weights):
            break
        coarser = [prefix if len(prefix := prefix_of(name)) > len(view.within) else name for name in own]
        # Inside an opened range, a grouping as coarse as that range groups nothing.
        if len(set(coarser)) < len(totals):
            names = coarser
    return names


def _merged(name: str | None, nodes: list[Node]) -> Node:
    if len(nodes) == 1:
        return nodes[0]
    countries = {node.country for node in nodes}
    return Node(
        name,
        nodes[0].new,
        during=sum(node.during for node in nodes),
        earlier=sum(node.earlier for node in nodes),
        country=countries.pop() if len(countries) == 1 else None,
        members=sum(node.members for node in nodes),
        listed=any(node.listed for node in nodes),
        cases=list({case.pk: case for node in nodes for case in node.cases}.values())[:MOST_CASES],
    )


def _weight(node: Node) -> int:
    return node.during + node.earlier


def _foremost(node: Node) -> tuple[bool, int, int]:
    """Known fraud is never left among the rest, however little it was used."""
    return not node.known_fraud, -node.during, -node.earlier
