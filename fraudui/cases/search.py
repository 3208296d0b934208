"""Finding cases by what they store. Nothing here scans events."""

import re

from django.conf import settings
from django.db.models import Q

from fraudui.cases.models import Contact

SHORTEST_PREFIX = 3
MOST_BY_CONTACT = 1000


def matching_cases(text: str) -> Q:
    found = Q(account__icontains=text) | Q(customer__icontains=text)
    if number := re.fullmatch(r"(?:case\s*)?#?([0-9]{1,18})", text, re.IGNORECASE):
        found |= Q(pk=int(number[1]))
    if len(text) >= SHORTEST_PREFIX:
        starts = Q(*(("value__startswith", each) for each in spellings(text)), _connector=Q.OR)
        # Fetched first, since a subquery beside an OR makes PostgreSQL read every case.
        found |= Q(pk__in=set(Contact.objects.filter(starts).values_list("case", flat=True)[:MOST_BY_CONTACT]))
    return found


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
