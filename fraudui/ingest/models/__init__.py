from fraudui.ingest.models.accounts import AccountDetail
from fraudui.ingest.models.jobs import Job, Provenance, StagedFile
from fraudui.ingest.models.sources import Feed, Source
from fraudui.ingest.models.watching import Bookmark, SeenRow

__all__ = ["AccountDetail", "Bookmark", "Feed", "Job", "Provenance", "SeenRow", "Source", "StagedFile"]
