import numpy as np
import pytest

from scoring.learn.sampling import draw

ACCOUNTS = np.arange(20_000)
EVENTS = np.random.default_rng(0).integers(1, 200, len(ACCOUNTS))


def test_all_accounts_are_held_while_they_fit():
    drawn = draw(ACCOUNTS, EVENTS, ACCOUNTS[::-1], EVENTS.sum())
    assert drawn.holds(ACCOUNTS).all()
    assert (drawn.stands_for(ACCOUNTS) == 1).all()


@pytest.mark.parametrize("labelled", [0, 50, 20_000])
def test_the_limit_holds_however_many_accounts_are_labelled_and_the_sample_stands_for_all(labelled):
    drawn = draw(ACCOUNTS, EVENTS, ACCOUNTS[::-1][:labelled], 200_000)
    held = drawn.holds(ACCOUNTS)
    assert 199_000 < EVENTS[held].sum() <= 200_000
    assert held[::-1][: min(labelled, 900)].all()
    assert drawn.stands_for(ACCOUNTS[held]).sum() == pytest.approx(len(ACCOUNTS), rel=0.1)


def test_a_labelled_account_too_large_to_hold_keeps_no_other_out():
    events = np.where(ACCOUNTS == 7, 10**7, EVENTS)
    assert draw(ACCOUNTS, events, np.array([7, 99_999, 8]), 200_000).chosen.tolist() == [8]
