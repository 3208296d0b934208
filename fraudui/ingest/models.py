from django.db import models


class Source(models.Model):
    """A saved way of reading one system's records."""

    name = models.SlugField(unique=True)
    reading = models.JSONField(default=dict, help_text="The fields of a `scoring.reading.Reading`.")

    def __str__(self) -> str:
        return self.name
