from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()

# One entry of the main navigation leads to the pages of several apps.
SYSTEM = "/system/"


@register.simple_tag(takes_context=True)
def link(context: template.Context, route: str, label: str) -> str:
    url = reverse(route)
    if context["request"].path.startswith(SYSTEM):
        return _anchor(url, label, url.startswith(SYSTEM))
    return _anchor(url, label, route.partition(":")[0] == context.get("app"))


@register.simple_tag(takes_context=True)
def tab(context: template.Context, route: str, label: str) -> str:
    """Current on its own page, and on the pages under it."""
    url = reverse(route)
    return _anchor(url, label, context["request"].path.startswith(url))


def _anchor(url: str, label: str, current: bool) -> str:
    return format_html('<a href="{}" aria-current="page">{}</a>' if current else '<a href="{}">{}</a>', url, label)
