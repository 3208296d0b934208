"""Turns bytes into canonical records.

`load` gives a file's rows as masked text and needs no settings, so its result can be stored. `parse` gives them a
meaning, and can be run again when the settings were wrong.
"""

from scoring.read.layout import Guess, guess
from scoring.read.loading import load, load_path
from scoring.read.masking import mask
from scoring.read.operator_tables import read_accounts, read_labels, read_moment, read_rates
from scoring.read.parsing import parse
from scoring.read.streaming import open_path

__all__ = [
    "Guess",
    "guess",
    "load",
    "load_path",
    "mask",
    "open_path",
    "parse",
    "read_accounts",
    "read_labels",
    "read_moment",
    "read_rates",
]
