from pathlib import Path

import numpy as np
import pytest

from symgui.evaluation.measures import drifts
from symgui.evaluation.scores import Score
from symgui.evaluation.shots import Shot
from symgui.evaluation.summary import summarise


def score(person, recipe="default", azimuth=0, **values):
    return Score(Shot(Path(), str(person), str(azimuth), (azimuth, 0)), recipe, **values)


def test_a_failed_fit_is_a_miss_and_spoils_no_other_figure():
    summary = summarise(
        [
            score(1, l1=8, light_error=2, match_by_identity="1"),
            score(1, azimuth=70, l1=12, light_error=9, match_by_identity="1"),
            score(2, azimuth=70, failure="no face was found"),
            score(2, l1=13, light_error=3, match_by_identity="1"),
        ]
    )
    figures = {key: estimates["default"].value for key, estimates in summary.overall.items()}
    assert [
        figures[key] for key in ("l1", "light_error", "rank1_identity", "rank1_identity_hard", "failed")
    ] == (pytest.approx([11, 3, 50, 50, 25]))
    assert "relighting" not in figures


def test_intervals_count_people_not_photos():
    values = np.random.default_rng(0).normal(10, 2, 40)
    low, high = (
        summarise([score(i, l1=v) for i, v in enumerate(values)] * 9).overall["l1"]["default"].interval
    )
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 40**0.5, rel=0.1)


@pytest.mark.parametrize(("gains", "verdict"), [((0.1, 0.2), "better"), ((0.1, -0.1), "no clear difference")])
def test_a_small_gain_shows_only_if_it_is_steady(gains, verdict):
    scores = [score(i, "paper-no-symmetry", l1=5 + i) for i in range(12)]
    scores += [score(i, "paper", l1=5 + i - gains[i % 2]) for i in range(12)]
    summary = summarise(scores)
    assert summary.comparisons == [("paper", "paper-no-symmetry")]
    assert summary.verdict("l1", "paper", "paper-no-symmetry") == verdict


def test_drift_forgives_one_gain_and_skips_what_is_unseen():
    gallery = np.array([[0.2, 0.4, 0.6, 0.5], [0.4, 0.4, 0.4, 0.4]])
    probe = np.array([[0.1, 0.2, 0.3, np.nan], [0.8, 0.8, 0.2, np.nan]])
    assert drifts(probe, gallery) == pytest.approx((0, 0.25))
