from django.db import models


class Bookmark(models.Model):
    """How far a watched file has been read. The file is known by its content, so it can be renamed or copied."""

    watch = models.TextField(help_text="The source's name, and the path that was given to `watch`.")
    path = models.TextField(help_text="Where the file was first seen.")
    inode = models.TextField()
    written = models.DateTimeField(help_text="When the file had last been written, as it was first seen.")
    offset = models.BigIntegerField(default=0)
    lines = models.BigIntegerField(default=0)
    digest = models.TextField(help_text="Of the bytes before the offset.")
    loose_end = models.ForeignKey(
        "store.Import", models.SET_NULL, null=True, related_name="+", help_text="A last row with no line end."
    )
    loose_size = models.BigIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["path"], name="bookmark_path"),
            models.Index(fields=["inode"], name="bookmark_inode"),
        ]

    def __str__(self) -> str:
        return f"{self.path} at byte {self.offset}"


class SeenRow(models.Model):
    """How often a watched file has held a row with no id, so that the next equal one is not taken for a repeat."""

    pk = models.CompositePrimaryKey("bookmark", "content")
    bookmark = models.ForeignKey(Bookmark, models.CASCADE, related_name="+", db_index=False)
    content = models.BigIntegerField()
    times = models.BigIntegerField()

    def __str__(self) -> str:
        return f"row {self.content} of bookmark {self.bookmark_id}"
