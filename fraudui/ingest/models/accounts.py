# ruff: noqa: DJ001 - what the file does not say is null, as it is in the engine's tables.
from django.db import models


class AccountDetail(models.Model):
    """A row of the operator's accounts file. With no namespace, it holds for that account in every namespace."""

    pk = models.CompositePrimaryKey("account", "namespace")
    account = models.TextField()
    namespace = models.TextField()
    plan = models.TextField(null=True)
    customer = models.TextField(null=True)
    segment = models.TextField(null=True)
    timezone = models.TextField(null=True)
    opened = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.account
