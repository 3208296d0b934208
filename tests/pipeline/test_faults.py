from benchmarks.faults.faults import FAULTS
from benchmarks.faults.trial import trial


def test_one_fault_of_each_kind_loses_nothing_and_changes_nothing(tmp_path):
    result = trial(tmp_path, seed=2, faults=len(FAULTS), accounts=20)

    assert result.disturbed.figures["verdicts"] and result.disturbed.figures["requests retried"]
    assert result.problems == []
