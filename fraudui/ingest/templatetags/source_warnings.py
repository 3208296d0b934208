from typing import Any

from django import template

from fraudui.ingest import queries

register = template.Library()


@register.inclusion_tag("ingest/warnings.html", takes_context=True)
def source_warnings(context: template.Context) -> dict[str, Any]:
    return {"warnings": queries.source_warnings(), "user": context.get("user")}
