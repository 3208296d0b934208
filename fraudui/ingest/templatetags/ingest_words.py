from datetime import datetime

from django import template
from django.template.defaultfilters import date
from django.utils import timezone

register = template.Library()

TITLES = {"id": "Event id", "ip": "IP address", "asn": "Network (ASN)", "duration": "Duration (s)"}


@register.filter
def field_title(name: str) -> str:
    return TITLES.get(name) or name.replace("_", " ").capitalize()


@register.filter
def cell(value: object) -> str:
    if isinstance(value, datetime):
        return date(timezone.localtime(value), "j M Y, H:i:s T")
    return f"{value:,.12g}" if isinstance(value, float) else str(value or "")
