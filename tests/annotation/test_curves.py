import numpy as np
import pytest

from symgui.annotation.curves import bent, evened, filled, handles_of, path_of, to_be_clicked
from symgui.annotation.snapping import snapped
from symgui.landmarks.anchors import anchor_points, anchors_from_points
from symgui.landmarks.scheme import Curve
from symgui.photo.photo import Photo

NAMES = tuple(f"p{i}" for i in range(12))
ARC, RING = Curve("arc", NAMES[:9]), Curve("ring", NAMES, closed=True)


def on_circle(curve, radius=80.0, jitter=0.0):
    turns = np.linspace(0, 2 * np.pi if curve.closed else np.pi, len(curve.line))[: len(curve.points)]
    turns[1:-1] += np.random.default_rng(0).uniform(-jitter, jitter, len(turns) - 2)
    return anchors_from_points(curve.points, 120 + radius * np.column_stack([np.cos(turns), np.sin(turns)]))


def chords(anchors, curve):
    return np.linalg.norm(np.diff(anchor_points(anchors, curve.line), axis=0), axis=1)


@pytest.mark.parametrize("curve", [ARC, RING])
def test_uneven_points_on_a_circle_go_to_equal_angles_and_then_rest(curve):
    uneven = on_circle(curve, jitter=0.15)
    even = evened(uneven, [curve])
    assert anchor_points(even) == pytest.approx(anchor_points(on_circle(curve)), abs=0.2)
    assert evened(even, [curve]) == even and evened(uneven, [curve], before=uneven) == uneven


@pytest.mark.parametrize("curve", [ARC, RING])
def test_any_point_pulls_the_curve_through_the_cursor_and_leaves_it_even(curve):
    start, random = on_circle(curve), np.random.default_rng(1)
    for held in curve.points:
        moved = bent(start, curve, held, offset := random.normal(0, 5, 2))
        kept = anchor_points(start, [name for name in handles_of(curve) if name != held])
        through = np.vstack([kept, anchor_points(start, [held]) + offset])
        assert np.linalg.norm(through[:, None] - path_of(moved, curve), axis=2).min(axis=1).max() < 1.5
        assert np.ptp(chords(moved, curve)) < 0.01
        assert (anchor_points(moved, NAMES[:1]) == anchor_points(start, NAMES[:1])).all() == (held != "p0")


def test_only_the_handles_are_clicked():
    whole = on_circle(ARC)
    assert to_be_clicked({}, [ARC], ARC.points) == [*handles_of(ARC)] == ["p0", "p2", "p4", "p6", "p8"]
    made = filled({name: whole[name] for name in handles_of(ARC)}, [ARC])
    assert anchor_points(made, ARC.points) == pytest.approx(anchor_points(whole), abs=1.5)
    assert filled({"p0": whole["p0"]}, [ARC]).keys() == {"p0"}


def test_points_on_one_spot_do_no_harm():
    heap, blank = anchors_from_points(NAMES, np.full((12, 2), 5.0)), Photo(np.zeros((9, 9, 3), np.uint8))
    for curve in (ARC, RING, Curve("two", NAMES[:2])):
        moved = bent(snapped(evened(heap, [curve]), curve, blank, 1), curve, "p1", np.array([3.0, 0]))
        assert np.isfinite(anchor_points(moved)).all()


def test_a_curve_snaps_to_a_disc_through_noise_and_stays_on_a_plain_photo():
    y, x = np.mgrid[:240, :240] + 0.5
    disc = 100 + 40 * (np.hypot(x - 120, y - 120) < 80)[..., None]
    noisy = Photo((disc + np.random.default_rng(0).normal(0, 8, (240, 240, 3))).astype(np.uint8))
    for curve, rough in (
        (RING, on_circle(RING, 87)),
        (ARC, bent(on_circle(ARC), ARC, "p4", np.array([0, 8]))),
    ):
        radii = np.linalg.norm(anchor_points(snapped(rough, curve, noisy, 2)) - 120, axis=1)
        assert radii == pytest.approx(80, abs=1)
        assert snapped(rough, curve, Photo(np.full((240, 240, 3), 90, np.uint8)), 2) == rough
