from django import template
from django.urls import NoReverseMatch, reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def link(context: template.Context, route: str, label: str) -> str:
    try:
        url = reverse(route)
    except NoReverseMatch:
        return ""
    if route.partition(":")[0] == context.get("app"):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)
