from pathlib import Path

import numpy as np
import pytest

from symgui.evaluation.across_lights import drifts
from symgui.evaluation.bench import Row
from symgui.evaluation.cases import Case
from symgui.evaluation.intervals import estimate
from symgui.evaluation.measures import MEASURES
from symgui.evaluation.summary import Summary
from symgui.evaluation.variants import Variant


def difference(before, after, people=None, key="shape_mm"):
    rows = [
        Row(Case(Path(), "", str(person)), Variant(name, "", "", "", None), {key: value})
        for name, values in (("a", before), ("b", after))
        for person, value in zip(people or range(len(values)), values, strict=True)
    ]
    return Summary(rows, MEASURES).difference(key, "b", "a")


def plain(values):
    return np.column_stack([values, np.ones(len(values))])


def test_intervals_count_people_not_photos():
    values = np.random.default_rng(0).normal(10, 2, 40)
    low, high = estimate(list(map(str, range(40))) * 9, plain(np.tile(values, 9))).interval
    assert high - low == pytest.approx(2 * 2.02 * values.std(ddof=1) / 40**0.5, rel=0.1)


@pytest.mark.parametrize("count", [8, 40])
def test_an_interval_misses_the_truth_about_one_time_in_twenty(count):
    samples, people = np.random.default_rng(1).normal(size=(1000, count)), list(map(str, range(count)))
    low, high = np.array([estimate(people, plain(sample)).interval for sample in samples]).T
    assert 0.03 < np.mean((low > 0) | (high < 0)) < 0.075


@pytest.mark.parametrize("count", [1, 4, 7])
def test_a_median_is_the_usual_one(count):
    values = np.random.default_rng(count).normal(size=count)
    assert estimate(list("aabbccd"[:count]), plain(values), median=True).value == np.median(values)


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ((-0.1, -0.2) * 6, "better"),
        ((0.1, 0.2) * 4, "worse"),
        ((0.1, -0.1) * 6, "no clear difference"),
        ((0,) * 8, "the same"),
        ((1,) * 7, "too few people to say"),
        ((1,) * 5 + (0,) * 35, "too few people to say"),
        ((1,) * 7 + (np.nan,) * 30, "too few people to say"),
    ],
)
def test_a_verdict_needs_a_steady_change_in_enough_people(changes, verdict):
    before = 5.0 + np.arange(len(changes))
    assert difference(before, before + changes).verdict == verdict


def test_many_photos_of_a_few_people_get_no_verdict():
    assert difference(np.ones(60), np.zeros(60), "abc" * 20).verdict == "too few people to say"


def test_a_lower_l1_is_never_called_better():
    assert difference(np.ones(9), np.zeros(9), key="l1").verdict == "lower"


def test_failing_on_the_hard_photo_is_no_gain():
    found = difference([1] * 8 + [50], [2] * 8 + [np.nan])
    assert (found.value, found.people, found.verdict) == (1, 8, "worse")


def test_drift_forgives_one_gain_and_skips_what_is_unseen():
    gallery = np.array([[0.2, 0.4, 0.6, 0.5], [0.4, 0.4, 0.4, 0.4]])
    probe = np.array([[0.1, 0.2, 0.3, np.nan], [0.8, 0.8, 0.2, np.nan]])
    assert drifts(probe, gallery) == pytest.approx((0, 0.25))
