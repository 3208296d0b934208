import ipaddress
import re
from collections.abc import Iterator
from contextlib import suppress

import pyarrow as pa
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Left, Length, Right

from fraudui.lists.models import Entry
from fraudui.store import bulk
from scoring.streams import TIMESTAMP

EXPORTED = pa.schema({"value": pa.string(), "field": pa.string(), "expires": TIMESTAMP, "note": pa.string()})


def standing(stream: str, kind: str) -> QuerySet[Entry]:
    """Newest first. An expired entry stands, since it still holds for the events before its end."""
    return Entry.objects.filter(stream=stream, kind=kind, removed_position=None).order_by("-id")


def matching(entries: QuerySet[Entry], text: str) -> QuerySet[Entry]:
    """Those that start with the text, and the prefixes, ranges and blocks that hold it."""
    wanted, holders = Q(value__startswith=text), []
    if found := re.fullmatch(r"(?:\+|00)?([0-9]{1,15})\*?", re.sub(r"[\s()-]", "", text)):
        number = f"+{found[1]}"
        holders = [f"{number[:length]}*" for length in range(2, len(number))]
        entries = entries.alias(size=Length("value"), high=Right("value", len(number), output_field=TextField()))
        # Only ranges that begin with the same two digits are searched, or every entry would be read.
        is_range = Q(value__startswith=number[:3], value__contains="-+", size=2 * len(number) + 1)
        entries = entries.alias(low=Left("value", len(number), output_field=TextField()))
        wanted |= Q(value__startswith=number) | is_range & Q(low__lte=number, high__gte=number)
    with suppress(ValueError):
        address = ipaddress.ip_address(text)
        sizes = range(1, address.max_prefixlen)
        holders += [str(address), *(str(ipaddress.ip_network((address, size), strict=False)) for size in sizes)]
    return entries.filter(wanted | Q(value__in=holders))


def current_entries(stream: str, kind: str, field: str) -> Iterator[pa.Table]:
    """Without the expired ones, in order of value. With no `field`, those of every field."""
    query = f"""SELECT DISTINCT ON (field, value) {bulk.column_list(EXPORTED.names)} FROM lists_entry
                WHERE stream = %s AND kind = %s AND %s IN (field, '') AND removed_position IS NULL
                AND coalesce(expires > now(), true) ORDER BY field, value, expires DESC"""
    return bulk.stream_tables(query, [stream, kind, field], EXPORTED)
