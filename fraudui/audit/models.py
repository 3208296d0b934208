from django.db import models


class AuditEntry(models.Model):
    time = models.DateTimeField(auto_now_add=True)
    actor = models.TextField(blank=True, help_text="The user's name. Empty for a command on the server.")
    action = models.TextField(help_text="Subject, then deed, such as `case.viewed`.")
    subject = models.TextField(blank=True)
    details = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"{self.action} {self.subject}"
