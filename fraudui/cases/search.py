"""Finding cases by what they store. Nothing here scans events."""

import re
from heapq import nlargest
from typing import NamedTuple

from django.conf import settings
from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, Q

from fraudui.cases.models import Contact

SHORTEST_PREFIX = 3
MOST_CONTACTS_READ = 5000
MOST_BY_CONTACT = 1000


class Found(NamedTuple):
    cases: Q
    partial: bool = False
    """So many contacts begin with the text that some of their cases are left out."""


def find(text: str) -> Found:
    named = Q(account__icontains=text) | Q(customer__icontains=text)
    if number := re.fullmatch(r"(?:case\s*)?#?([0-9]{1,18})", text, re.IGNORECASE):
        named |= Q(pk=int(number[1]))
    if len(text) < SHORTEST_PREFIX:
        return Found(named)
    starts = Q(*(("value__startswith", each) for each in spellings(text)), _connector=Q.OR)
    contacts = Contact.objects.filter(starts).values("case")[: MOST_CONTACTS_READ + 1]
    # Fetched first, since a subquery beside an OR makes PostgreSQL read every case.
    read = contacts.aggregate(count=Count("*"), cases=ArrayAgg("case", distinct=True, default=[]))
    partial = read["count"] > MOST_CONTACTS_READ or len(read["cases"]) > MOST_BY_CONTACT
    return Found(named | Q(pk__in=nlargest(MOST_BY_CONTACT, read["cases"])), partial)


def spellings(text: str) -> set[str]:
    """A number is stored as E.164, and pasted with spaces, with 00, or as it is dialled at home."""
    if not re.fullmatch(r"\+?[0-9 ()-]{3,}", text):
        return {text, text.capitalize(), text.title(), text.upper(), text.lower()}
    digits = re.sub(r"\D", "", text)
    found = {text, digits, f"+{digits.removeprefix('00')}"}
    if settings.DEFAULT_REGION and not text.startswith(("+", "00")):
        from phonenumbers import country_code_for_region

        found.add(f"+{country_code_for_region(settings.DEFAULT_REGION)}{digits.removeprefix('0')}")
    return {each for each in found if each == text or len(each) >= SHORTEST_PREFIX}
