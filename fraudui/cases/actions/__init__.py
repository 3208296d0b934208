from fraudui.cases.actions.bulk import ACTIONS, Outcome, apply, undo
from fraudui.cases.actions.changes import Refused
from fraudui.cases.actions.handling import take_next
from fraudui.cases.actions.saved_views import delete_view, save_view
from fraudui.cases.actions.verdicts import decide, take_back

__all__ = [
    "ACTIONS",
    "Outcome",
    "Refused",
    "apply",
    "decide",
    "delete_view",
    "save_view",
    "take_back",
    "take_next",
    "undo",
]
