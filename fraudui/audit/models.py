import json

from django.contrib.postgres.indexes import HashIndex
from django.db import models


class AuditEntry(models.Model):
    """Triggers in the database refuse to change or delete one."""

    time = models.DateTimeField(auto_now_add=True)
    actor = models.TextField(blank=True, help_text="The user's name. Empty for a command on the server.")
    action = models.TextField(help_text="Subject, then deed, such as `case.viewed`.")
    subject = models.TextField(blank=True)
    details = models.JSONField(default=dict)

    class Meta:
        indexes = [
            models.Index(fields=["time", "id"], name="audit_time"),
            models.Index(fields=["actor", "time"], name="audit_actor"),
            models.Index(
                fields=["action", "time"], name="audit_action", opclasses=["text_pattern_ops", "timestamptz_ops"]
            ),
            # A subject can be longer than a B-tree allows.
            HashIndex(fields=["subject"], name="audit_subject"),
        ]

    def __str__(self) -> str:
        return f"{self.action} {self.subject}"

    @property
    def listed_details(self) -> list[tuple[str, str]]:
        return [
            (name.replace("_", " "), value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
            for name, value in self.details.items()
            if value not in (None, "")
        ]
