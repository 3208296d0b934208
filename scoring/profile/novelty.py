"""Which numbers, countries, devices and merchants an account has used lately."""

from scoring.compiled import kernel
from scoring.profile.windows import Profile


@kernel
def is_new(profile: Profile, start: int, end: int, mark: int) -> bool:
    """Remembers the mark. New ones enter halfway down the list, so a burst of them leaves the regulars in place."""
    at = start
    while at < end - 1 and profile.remembered[at] != mark and profile.remembered[at] != 0:
        at += 1
    new = profile.remembered[at] != mark
    place = min(at, (start + end) // 2) if new else start
    for index in range(at, place, -1):
        profile.remembered[index] = profile.remembered[index - 1]
    profile.remembered[place] = mark
    return new
