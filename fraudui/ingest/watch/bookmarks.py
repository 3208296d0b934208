from datetime import datetime
from pathlib import Path

from django.db.models import Min, Q

from fraudui.ingest.models import Bookmark
from fraudui.ingest.options import PLAIN
from fraudui.ingest.watch.content import Content
from scoring.read.masking import mask_text

KEPT_A_PATH = 30


def bookmark_for(watch: str, content: Content, origin: Path) -> Bookmark:
    """The furthest one whose bytes the file still begins with, or a new one. `origin` is its path before rotation."""
    related = Q(inode=content.inode) | Q(path__in=[storable(content.path), storable(origin)])
    for bookmark in Bookmark.objects.filter(related, watch=watch, offset__lte=content.size).order_by("-offset"):
        if bookmark.digest == content.digest(bookmark.offset):
            return bookmark
    return Bookmark(watch=watch, path=storable(content.path), written=content.written)


def save_bookmark(bookmark: Bookmark, content: Content) -> None:
    is_new = bookmark.pk is None
    bookmark.inode, bookmark.digest = content.inode, content.digest(bookmark.offset)
    bookmark.save()
    if is_new:
        same_path = Bookmark.objects.filter(watch=bookmark.watch, path=bookmark.path).order_by("-pk")
        Bookmark.objects.filter(pk__in=same_path.values("pk")[KEPT_A_PATH:]).delete()


def watched_since(watch: str, path: Path) -> datetime | None:
    return Bookmark.objects.filter(watch=watch, path=storable(path)).aggregate(since=Min("written"))["since"]


def storable(path: Path) -> str:
    """A file's name can hold a card number, or bytes that are no text."""
    return mask_text(str(path).encode(errors="backslashreplace").decode(), PLAIN.masking)
