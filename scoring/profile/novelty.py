"""Which numbers, countries, devices and merchants an account has used lately."""

from scoring.compiled import kernel_step
from scoring.profile.layout import ESTABLISHED, FAMILIAR, MARK_BITS
from scoring.profile.windows import Profile

ABSENT, FIRST, NEW, UNFAMILIAR, USUAL = range(5)
"""The event has no such value; the account has had none; it is new; it was seen but not accepted; it is its own."""


@kernel_step
def recall(profile: Profile, start: int, end: int, mark: int) -> tuple[int, int]:
    """Remembers the mark, and says what it was and where it is now.

    New ones enter halfway down the list, so a burst of them leaves the regulars in place.
    """
    at = start
    while at < end - 1 and profile.remembered[at] & MARK_BITS != mark and profile.remembered[at] != 0:
        at += 1
    kept = profile.remembered[at]
    if kept & MARK_BITS == mark:
        standing, place = USUAL if kept & FAMILIAR else UNFAMILIAR, start
    else:
        standing, place, kept = FIRST if at == start else NEW, min(at, (start + end) // 2), mark
    for index in range(at, place, -1):
        profile.remembered[index] = profile.remembered[index - 1]
    profile.remembered[place] = kept
    return standing, place


@kernel_step
def is_established(profile: Profile, start: int, end: int, mark: int) -> bool:
    for at in range(start, end):
        if profile.remembered[at] & MARK_BITS == mark:
            return bool(profile.remembered[at] & ESTABLISHED)
    return False


@kernel_step
def settle_values(profile: Profile, was_ordinary: bool) -> None:
    """At the end of a day. What a surprising day brought is not the account's own after all."""
    for at in range(len(profile.new_today)):
        profile.new_today[at] = 0
    for at in range(len(profile.remembered)):
        if profile.remembered[at] & (FAMILIAR | ESTABLISHED) == FAMILIAR:
            profile.remembered[at] ^= ESTABLISHED if was_ordinary else FAMILIAR


@kernel_step
def was_new_today(profile: Profile, memory: int, mark: int) -> bool:
    """Notes the mark in a small Bloom filter. A short memory forgets within a burst, and would count a value again."""
    bit = (mark + 97 * memory) % (32 * len(profile.new_today))
    before = profile.new_today[bit // 32] >> bit % 32 & 1
    profile.new_today[bit // 32] |= 1 << bit % 32
    return bool(before)
