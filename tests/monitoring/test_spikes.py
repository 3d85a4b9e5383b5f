import numpy as np
import pytest

from tests.monitoring.simulation import BEFORE, KINDS, SHARES, alarms, traffic, with_spike
from wellread.monitoring.spikes import Series


def series(kind, *stretches):
    """Each stretch is a pattern, and how often it comes."""
    amounts = np.concatenate([np.tile(pattern, times) for pattern, times in stretches]).astype(float)
    return Series(kind, amounts, np.ones(len(amounts)))


@pytest.mark.parametrize("kind", KINDS)
def test_usual_traffic_raises_nothing_and_a_spike_raises_one(kind):
    assert alarms(traffic(kind, np.ones(3000), seed=0), every=3) == []
    [raised] = alarms(with_spike(kind, 10 if kind in SHARES else 3, seed=0), every=3)
    assert BEFORE < raised < BEFORE + 100


def test_a_few_slow_questions_are_no_spike():
    assert alarms(series("latency", ([1, 2], 100), (300, 3), ([1, 2], 10))) == []


def test_a_rise_too_small_to_matter_is_no_spike():
    assert alarms(series("latency", (0.1, 200), (0.5, 100))) == []


def test_a_young_library_has_nothing_to_compare_with():
    assert alarms(series("steps", (2, 20), (15, 40))) == []


def test_a_spike_is_found_where_much_usually_goes_wrong():
    assert len(alarms(series("unsupported", ([0, 0, 1], 100), (1, 50)))) == 1


def test_a_spike_is_found_after_hundreds_of_questions_between_two_looks():
    assert alarms(series("latency", ([1, 2], 500), ([5, 6], 200)), start=1000, every=400) == [1400]


def test_a_lasting_change_is_told_once_and_a_second_spike_again():
    assert len(alarms(series("steps", (2, 100), (9, 2000)), every=5)) == 1
    assert len(alarms(series("steps", (2, 300), (9, 30), (2, 80), (9, 30), (2, 300)))) == 2
