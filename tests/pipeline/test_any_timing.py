"""Faults change which shard runs when, and where its batches end. Neither may change a score or a case."""

import random
from collections import Counter

import pytest

from benchmarks.faults.clients import verdicts_on
from benchmarks.faults.outcome import COMPARED, differences
from benchmarks.faults.traffic import requests_for
from fraudui.cases.actions import decide
from fraudui.cases.models import Case
from fraudui.pipeline import summaries
from fraudui.pipeline.score import score_step, waiting_shards
from fraudui.pipeline.sequence import sequence_step
from fraudui.store import bulk
from scoring.streams import STREAMS
from tests.pipeline.feeding import post, start_again
from tests.users.cast import user

ROUNDS = 8
VERDICTS_AFTER = (5, 6)


def catch_up(choose_shard):
    for stream in STREAMS.values():
        while sequence_step(stream) or waiting_shards(stream):
            while shards := waiting_shards(stream):
                score_step(stream, choose_shard(shards))
    summaries.catch_up()


def outcome(requests, after_each, choose_shard):
    for turn in range(ROUNDS):
        for request in requests[turn * len(STREAMS) : (turn + 1) * len(STREAMS)]:
            post(request.body.decode(), request.stream, region="US")
        if after_each or turn in (*VERDICTS_AFTER, ROUNDS - 1):
            catch_up(choose_shard)
        if turn in VERDICTS_AFTER:
            for case, verdict in verdicts_on(list(Case.objects.filter(state=Case.State.OPEN).values())):
                decide(case["id"], user("lead"), verdict)
    return {name: Counter(bulk.fetch(query)) for name, query in COMPARED.items()}


def test_shards_that_keep_up_and_shards_that_fall_behind_in_any_order_come_to_the_same():
    requests = requests_for(seed=1, accounts=60, requests_a_stream=ROUNDS)
    prompt = outcome(requests, after_each=True, choose_shard=lambda shards: shards[0])
    assert Case.objects.exclude(link="").count() > 1 and prompt["labels"]
    start_again()
    behind = outcome(requests, after_each=False, choose_shard=random.Random(1).choice)
    if found := list(differences(prompt, behind)):
        pytest.fail("\n".join(found))
