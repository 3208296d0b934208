"""Takes the crowd through a batch of observations, and tells each event what everyone else is doing."""

from functools import cache

import numpy as np

from scoring.compiled import kernel, kernel_step, prefetch
from scoring.hashing import signed
from scoring.population import layout
from scoring.population.layout import DAY, HIT, MOST_BINS, NEVER_DAYS, NO_CELL, TARGETED, WAYS, Crowd
from scoring.population.links import (
    HOT,
    RECENT,
    USUAL,
    Slot,
    admit,
    count_event,
    find,
    first_way,
    heat_of,
    move_link,
    tag_of,
)
from scoring.population.movement import count_in_segment, movement_of, weigh
from scoring.population.reputation import fraud_at, give_credit, is_own, reputation_of
from scoring.population.sketches import FAR_BEHIND, even_bit, even_count, is_stray, skewed_bit, skewed_count
from scoring.population.starts import fraud_share, usual_share
from scoring.streams import Stream

CROWD_VIEW, LINK_VIEW, EVENT, FRAUD = layout.CROWD_VIEW, layout.LINK_VIEW, layout.EVENT, layout.FRAUD
LINK_RULE = np.dtype(
    [("usual_misses", "f4"), ("least_misses", "f4"), ("specific", "?"), ("campaigns", "?"), ("is_wave", "?")],
    align=True,
)
# A link that several confirmed frauds share is a campaign as soon as several more accounts use it.
KNOWN_BAD, KNOWN_BAD_FRAUDS, KNOWN_BAD_ACCOUNTS = 0.45, 2.5, 3
AHEAD = 2


def observe(
    stream: Stream, crowd: Crowd, observations: np.ndarray, learn: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """A CROWD_VIEW for each observation, and a LINK_VIEW for each of its links."""
    return _observe(crowd, *_tables(stream), observations, learn)


@cache
def _tables(stream: Stream) -> tuple[np.ndarray, np.ndarray]:
    usual, least = stream.campaigns.usual_misses, stream.campaigns.least_misses
    rules = [
        (usual, least if link.field else 0, link.specific, link.campaigns, not link.field) for link in stream.links
    ]
    priors = np.zeros((len(stream.components), MOST_BINS, 2))
    for index, component in enumerate(stream.components):
        priors[index, : len(component.bins)] = [(each.usual, each.fraud) for each in component.bins]
    return np.array(rules, LINK_RULE), priors


@kernel
def _observe(
    crowd: Crowd, rules: np.ndarray, priors: np.ndarray, observations: np.ndarray, learn: bool
) -> tuple[np.ndarray, np.ndarray]:
    views, link_views = np.zeros(len(observations), CROWD_VIEW), np.zeros((len(observations), len(rules)), LINK_VIEW)
    links, reputations, accounts, segments, starts, fraud_cells, everyone = crowd
    places = np.zeros(len(rules), np.int64)
    for row in range(len(observations)):
        seen, view = observations[row], views[row]
        _fetch_ahead(links, reputations, accounts, observations[min(row + AHEAD, len(observations) - 1)])
        if seen.kind != EVENT:
            _learn_label(reputations, fraud_cells, seen)
            continue
        counts = learn and seen.fresh
        account = accounts[seen.account & np.uint64(len(accounts) - 1)]
        if counts and account.tag != tag_of(seen.account):
            account.tag, account.events, account.weight, account.was_hit = tag_of(seen.account), 0, 0, False
            for component in range(len(priors)):
                account.first_cells[component] = NO_CELL
        is_known = account.tag == tag_of(seen.account)
        bit, wide_bit = even_bit(seen.account), skewed_bit(seen.account)

        weight = weigh(account, seen.time) if counts else 0.0
        if counts:
            count_in_segment(segments[seen.segment], seen.time, bit, weight)
            everyone[0].all_accounts |= wide_bit
        view.movement = movement_of(segments[seen.segment], seen.time, account.weight * is_known)
        view.miss = seen.miss

        for component in range(len(priors)):
            cell = view.cells[component] = seen.cells[component]
            if cell != NO_CELL and seen.fresh:
                first = account.first_cells[component] if is_known else NO_CELL
                view.usual[component] = usual_share(
                    starts, component, first, cell, priors[component, cell % MOST_BINS, 0]
                )
                view.fraud[component] = fraud_share(
                    fraud_cells, component, cell, priors[component, cell % MOST_BINS, 1]
                )
                if counts:
                    starts[component, NO_CELL, cell] += weight
                    if first == NO_CELL:
                        account.first_cells[component] = cell
                    else:
                        starts[component, first, cell] += weight

        is_stranger = not (is_known and account.was_hit)
        for index in range(len(rules)):
            key, rule, link_view = seen.links[index], rules[index], link_views[row, index]
            places[index] = -1
            link_view.since_fraud = link_view.since_latest_fraud = NEVER_DAYS
            link_view.since_previous_fraud = link_view.since_first_fraud = NEVER_DAYS
            if not key:
                continue
            at = find(links, key)
            if counts:
                at = at if at >= 0 else admit(links, key, seen.time)
                _count(links[at], rule, seen.time, bit, wide_bit, seen.miss and (is_stranger or not rule.is_wave))
            if at >= 0:
                places[index] = at
                _describe(links[at], rule, seen.time, link_view)
            view.rarity[index] = np.log((skewed_count(everyone[0].all_accounts) + 1) / max(link_view.all_accounts, 1))
            at = find(reputations, key)
            if at >= 0:
                _describe_reputation(reputations[at], rule, seen.time, link_view)
                # A victim gains honest contacts and addresses during a fraud too, and goes on using them.
                if rule.specific and (rule.campaigns or not is_own(reputations[at], seen.account)):
                    view.reputation = max(view.reputation, link_view.reputation)
        _join_campaign(links, rules, places, seen, link_views[row], is_stranger, counts, view)
        if counts and seen.hit:
            account.was_hit = True
    return views, link_views


@kernel_step
def _fetch_ahead(links: np.ndarray, reputations: np.ndarray, accounts: np.ndarray, seen: Slot) -> None:
    """The tables are larger than the processor's cache, and a look-up would spend most of its time waiting."""
    prefetch(accounts, signed(seen.account & np.uint64(len(accounts) - 1)), 1)
    for index in range(len(seen.links)):
        if seen.links[index]:
            prefetch(links, first_way(links, seen.links[index]), WAYS)
            prefetch(reputations, first_way(reputations, seen.links[index]), WAYS)


@kernel_step
def _learn_label(reputations: np.ndarray, fraud_cells: np.ndarray, seen: Slot) -> None:
    for index in range(len(seen.links)):
        if seen.links[index] and seen.credit[index]:
            give_credit(reputations, seen.links[index], seen, seen.credit[index])
    for component in range(len(seen.cells)):
        if seen.kind == FRAUD and seen.cells[component] != NO_CELL:
            fraud_cells[component, seen.cells[component]] += seen.weight


@kernel_step
def _count(link: Slot, rule: Slot, now: int, bit: np.uint64, wide_bit: np.uint64, miss: bool) -> None:
    if not is_stray(link, now):
        move_link(link, now, link.behind > 0)
        count_event(link, bit, miss, heat_of(link, rule.usual_misses, rule.least_misses) if rule.campaigns else 0.0)
    link.all_accounts |= wide_bit


@kernel_step
def _describe(link: Slot, rule: Slot, now: int, view: Slot) -> None:
    view.all_accounts = skewed_count(link.all_accounts)
    view.daily_events = link.usual_events * DAY / USUAL
    if abs(now - link.clock) < FAR_BEHIND and link.events:
        view.accounts, view.miss_share = even_count(link.accounts), link.misses / link.events
        view.burst = link.burst
        view.growth = link.events * DAY / RECENT / (view.daily_events + 1)
        view.heat = heat_of(link, rule.usual_misses, rule.least_misses) if rule.campaigns else 0.0


@kernel_step
def _describe_reputation(entry: Slot, rule: Slot, now: int, view: Slot) -> None:
    if entry.fraud < 0.01:
        return
    view.fraud, view.reputation = fraud_at(entry, now), reputation_of(entry, now, view.all_accounts)
    view.since_fraud, view.run_of_frauds = (now - entry.last) / DAY, entry.run
    view.since_first_fraud = min((now - entry.first) / DAY, NEVER_DAYS)
    view.since_latest_fraud = min((now - entry.latest) / DAY, NEVER_DAYS)
    view.since_previous_fraud = min((now - entry.previous) / DAY, NEVER_DAYS)
    is_known_bad = view.reputation > KNOWN_BAD and view.fraud > KNOWN_BAD_FRAUDS
    if rule.campaigns and rule.specific and is_known_bad and view.accounts >= KNOWN_BAD_ACCOUNTS:
        view.heat = max(view.heat, HOT)


@kernel_step
def _join_campaign(
    links: np.ndarray,
    rules: np.ndarray,
    places: np.ndarray,
    seen: Slot,
    link_views: np.ndarray,
    is_stranger: bool,
    counts: bool,
    view: Slot,
) -> None:
    """The hot links of one event are one campaign, which keeps the key of the link that began it."""
    campaign, founder, wave = np.uint64(0), -1, -1
    for index in range(len(rules)):
        heat = link_views[index].heat
        if places[index] >= 0 and counts and heat == 0:
            links[places[index]].campaign = 0
        if places[index] < 0 or heat == 0:
            continue
        if rules[index].is_wave:
            wave = index
            # Everyone shares this link, so by itself it claims only the misses that made it hot.
            if not (seen.miss and is_stranger) and founder < 0:
                continue
        elif heat > view.heat:
            view.heat, view.hottest = heat, index
        if heat >= HOT or links[places[index]].campaign:
            founder = index if founder < 0 else founder
            campaign = links[places[index]].campaign or campaign
    if founder >= 0 and (seen.miss or seen.hit):
        campaign = campaign or seen.links[founder]
        view.campaign, view.part, view.hottest = np.int64(campaign), TARGETED if seen.miss else HIT, founder
        for index in range(len(rules)):
            if counts and places[index] >= 0 and link_views[index].heat >= HOT:
                links[places[index]].campaign = campaign
    elif wave >= 0 and seen.hit and links[places[wave]].campaign:
        # It is part of the wave only if the account's own past says so: the engine decides.
        view.campaign, view.hottest = np.int64(links[places[wave]].campaign), wave
