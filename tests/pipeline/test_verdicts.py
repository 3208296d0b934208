"""An inconclusive verdict writes no label, so it shows what would have happened without one."""

from fraudui.cases.actions import decide
from fraudui.cases.models import Case
from tests.pipeline.feeding import feed, open_accounts, peak, profiles, settle, start_again
from tests.pipeline.weeks import ATTACK, HONEST, OTHER_ATTACK, VICTIM, later, time_of
from tests.users.cast import user


def profiles_after(verdict, attack=ATTACK):
    start_again()
    feed(HONEST + attack)
    decide(Case.objects.get(account=VICTIM).pk, user("analyst"), verdict)
    settle()
    return profiles()


def score_after(verdict, rows):
    profiles_after(verdict)
    feed(rows)
    return peak(VICTIM, time_of(rows[0]))


def test_confirmed_fraud_leaves_no_trace_in_the_profile_and_its_return_opens_a_new_case():
    assert profiles_after("inconclusive") != profiles_after("inconclusive", OTHER_ATTACK)
    assert profiles_after("fraud", OTHER_ATTACK) == profiles_after("fraud")
    assert open_accounts() == []

    feed(later(ATTACK, days=1))
    assert open_accounts() == [VICTIM]


def test_a_legit_verdict_lets_the_account_learn():
    again = later(ATTACK, days=7)

    assert score_after("inconclusive", again) > 2 * score_after("legit", again)
    assert open_accounts() == []
