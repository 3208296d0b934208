import pytest
from django.db import transaction

from fraudui.pipeline.crowd import borrowed
from scoring.population import Crowd
from scoring.streams import STREAMS
from tests.pipeline.feeding import feed
from tests.scoring.engine.traffic import at, call

pytestmark = pytest.mark.django_db(transaction=True)


def held():
    with borrowed(STREAMS["calls"]) as copy:
        return copy.crowd


def test_a_step_that_needs_the_crowd_twice_reads_it_once():
    feed([call("someone", at(1), "+33612345001")])
    with transaction.atomic():
        assert held() is held()


def test_what_a_step_did_to_the_crowd_is_forgotten_if_it_rolls_back():
    feed([call("someone", at(1), "+33612345001")])
    before = held().to_bytes()
    with transaction.atomic():
        with borrowed(STREAMS["calls"]) as copy:
            copy.replace(Crowd.blank())
        assert held().to_bytes() != before
        transaction.set_rollback(True)
    assert held().to_bytes() == before
