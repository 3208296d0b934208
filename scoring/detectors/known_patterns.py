"""Well-known patterns that every install watches for. A rule's name is its reason."""

from scoring.rules import Clause, Rule

UNFAMILIAR = Clause("usual_contact", "<", 0.5)

STILL_UP = Rule(
    "A call to an unfamiliar high-cost number is still up after 15 minutes",
    (
        Clause("duration", ">=", 900),
        Clause("dear", "is", "true"),
        Clause("status", "is", "active"),
        Clause("dear_duration_day_ratio", ">", 1.5),
        UNFAMILIAR,
    ),
    weight=2.5,
)
MOVED_AND_ABROAD = Rule(
    "A call to a new country, from a new address, at a time when the account is usually quiet",
    (
        Clause("international", "is", "true"),
        Clause("new_countries_hour", ">=", 1),
        Clause("new_addresses_hour", ">=", 1),
        Clause("source_surprise", ">", 1.5),
        Clause("time_share", "<", 0.6),
        # A traveller calls from another country, which the signature weighs by itself.
        Clause("source_bin", "<", 2),
        UNFAMILIAR,
    ),
    weight=2.0,
)
GUESSED = Rule(
    "Signed in after a week of failures from changing networks",
    (
        Clause("new_networks_week", ">=", 4),
        Clause("failures_week", ">=", 3),
        Clause("new_networks_hour", ">=", 1),
        Clause("history_days", ">=", 7),
        UNFAMILIAR,
        Clause("status", "is", "success"),
    ),
    weight=1.5,
)
BUILT_IN = {"calls": (STILL_UP, MOVED_AND_ABROAD), "logins": (GUESSED,)}
