from fraudui.store.models.events import Event
from fraudui.store.models.imports import Import, RawBlock, Reject
from fraudui.store.models.log import FailedWork, LogEntry, LogHead, ReplayRequest, Sequencer, ShardBatch
from fraudui.store.models.state import CrowdPart, Peak, Profile, SegmentState

__all__ = [
    "CrowdPart",
    "Event",
    "FailedWork",
    "Import",
    "LogEntry",
    "LogHead",
    "Peak",
    "Profile",
    "RawBlock",
    "Reject",
    "ReplayRequest",
    "SegmentState",
    "Sequencer",
    "ShardBatch",
]
