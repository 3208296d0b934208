from django.conf import settings
from django.db import models


class Entry(models.Model):
    """A number, range, address, network or merchant to watch for, or to let be."""

    class Kind(models.TextChoices):
        BLOCK = "block", "High risk"
        ALLOW = "allow", "Allowed"

    stream = models.TextField()
    kind = models.TextField(choices=Kind)
    field = models.TextField(help_text="The field of an event that it is compared with.")
    value = models.TextField(help_text="Exact, or `+2224578*`, `+22245780000-+22245780099` or `203.0.113.0/24`.")
    note = models.TextField(blank=True)
    expires = models.DateTimeField(null=True, help_text="Events from this time on do not match.")
    case = models.ForeignKey("cases.Case", models.PROTECT, null=True, related_name="list_entries")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False)
    created = models.DateTimeField()
    position = models.BigIntegerField(help_text="The log position from which scoring knows of it.")
    removed_position = models.BigIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["value"], opclasses=["text_pattern_ops"], name="list_entry_value"),
            models.Index(fields=["stream", "kind", "id"], condition=models.Q(removed_position=None), name="list_order"),
        ]

    def __str__(self) -> str:
        return self.value
