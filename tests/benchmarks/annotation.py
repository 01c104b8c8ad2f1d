"""What an annotator has to correct: python -m tests.benchmarks.annotation [PART ...]

A point is off if it is more than 5% of the pupil distance from its place. With `--development`, `everyday`
uses the half on which designs may be chosen.
"""

import sys
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from symgui.annotation.anchor_checks import review_anchors
from symgui.annotation.anchor_moves import AnchorFitter
from symgui.annotation.conversion import estimated
from symgui.annotation.learning.convention import learn_convention
from symgui.annotation.learning.proposal import example_of, faces_in, propose, refined_look
from symgui.annotation.places import own_vertices
from symgui.annotation.scheme_making import Example, with_places
from symgui.arrays import Array
from symgui.io.photo.file import read_photo
from symgui.landmarks.anchors import anchor_points, anchors_from_points
from symgui.landmarks.catalogue import SCHEMES
from symgui.landmarks.detector.faces import DetectedFace, detect_largest_face
from symgui.landmarks.scheme import Scheme
from symgui.landmarks.schemes import ALL_NAMES, IBUG68, WEBMORPH189, both, mirror_name
from symgui.linking.reading import read_faces
from symgui.model_store.library import load_model
from symgui.photo.photo import Photo
from symgui.project.document import Document, Entry, Face
from symgui.project.proposals import proposed_face
from symgui.project.triage import by_doubt, trust
from symgui.training.detector import marked_points
from symgui.training.london import TEST_PEOPLE, read_people
from symgui.training.outer_points import in_folds, observe
from symgui.training.profiles.labels import off_the_wall
from tests.benchmarks.accuracy import DATA
from tests.benchmarks.profiles import DEVELOPING, before_clutter

TOLERANCE, HAND = 0.05, 0.01
"""In pupil distances, like all lengths here. A made-up annotator's hand has this deviation in x and in y."""
EXAMPLES, DRAWS, VISITS = 10, 3, 10

SHIFTED = {
    **{f"right_jaw_{number}": (0.06, -0.03) for number in range(1, 9)},
    **{f"right_brow_{number}": (0, 0.06) for number in range(1, 6)},
    "chin": (0, -0.08),
    "nose_tip": (0, -0.06),
    "right_eye_outer": (-0.05, 0),
    "right_mouth_corner": (0.05, 0),
}
"""Our own convention moves these of iBUG's points, and their partners likewise."""
NEW = {
    "glabella": (("right_brow_inner", "left_brow_inner"), (0, -0.08)),
    "sublabiale": (("chin_crease",), (0, 0)),
    "forehead": (("hairline_middle", "nose_bridge_1"), (0, 0)),
    "right_alare": (("right_nose_wing",), (-0.06, 0)),
    "right_cheek": (("right_face_edge_3", "right_nose_wing"), (0, 0.06)),
    "right_gonion": (("right_jawline_1", "right_jawline_2"), (0, 0)),
}
"""It adds these: the built-in points that each lies between, and a shift from there."""
OUTER = {
    "trichion": (("hairline_middle",), (0, 0)),
    "right_temple": (("right_hairline_2", "right_hairline_3"), (0, 0)),
    "right_ear_rim": (("right_ear_2", "right_ear_3"), (0, 0)),
    "right_lobe": (("right_ear_5",), (0, 0)),
    "right_neck": (("right_neck_side", "right_neck_front"), (0, 0)),
}
"""Likewise, for a convention that goes beyond the face."""


@dataclass(frozen=True, eq=False)
class Case:
    photo: Photo
    face: DetectedFace
    names: tuple[str, ...]
    marks: Array
    pupils: Array
    """(2, 2), like the marks in pixels."""
    scored: bool = True

    @property
    def unit(self):
        """From the right pupil to the left one, as a complex number."""
        return (self.pupils[1] - self.pupils[0]) @ (1, 1j)

    def off(self, points):
        return np.linalg.norm(points - self.marks, axis=1) > TOLERANCE * abs(self.unit)

    def proposal(self, convention=None):
        return propose(self.photo, self.face, self.names, convention)

    @property
    def look(self):
        return refined_look(self.photo, self.face)

    @property
    def example(self):
        return example_of(self.look, anchors_from_points(self.names, self.marks))

    def only(self, names):
        return replace(self, names=names, marks=self.marks[[self.names.index(name) for name in names]])

    def shifted(self, shifts):
        moves = np.asarray(shifts) @ (1, 1j) * self.unit
        return replace(self, marks=self.marks + np.column_stack([moves.real, moves.imag]))


def on_both_sides(shifts):
    return shifts | {mirror_name(name): (-x, y) for name, (x, y) in shifts.items() if "right" in name}


def to_the_hair(person):
    """`ALL_NAMES`, but the head's outline lies on the edge of the hair, as the plain wall shows it."""
    points, sitter = marked_points(person), off_the_wall(read_photo(person.photo).pixels) > 0.5
    middle = person.template[:2].mean(axis=0)
    for row, name in enumerate(ALL_NAMES):
        if "head_outline" in name or name == "head_top":
            ray = np.clip(np.linspace(middle, 2 * points[row] - middle, 400), 0, len(sitter) - 1)
            points[row] = ray[np.flatnonzero(sitter[*ray.astype(int).T[::-1]])[-1]]
    return points


def reframed(pixels, points, seed):
    """Before clutter, at a quarter of the size, rolled by up to 10 degrees, and cut close to the head."""
    small = cv2.resize(before_clutter(pixels, seed), None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    turn = cv2.getRotationMatrix2D((0, 0), np.random.default_rng(seed).uniform(-10, 10), 1)
    turned = (points / 4 - 0.5) @ turn[:, :2].T
    turn[:, 2] = 5 - turned.min(axis=0)
    size = np.ptp(turned, axis=0).astype(int) + 10
    return cv2.warpAffine(small, turn, size, borderMode=cv2.BORDER_REPLICATE), turned + turn[:, 2] + 0.5


@cache
def london(elsewhere=False):
    """The test people as marked, and with the outline on the hair. No builder saw the scored ones."""
    cases = []
    for person in read_people(DATA / "london"):
        if person.name in TEST_PEOPLE:
            pixels, points = read_photo(person.photo).pixels, [marked_points(person), to_the_hair(person)]
            if elsewhere:
                pixels, points = reframed(pixels, np.vstack(points), int(person.name))
            photo, points = Photo(pixels), np.reshape(points, (2, -1, 2))
            face, pupils = detect_largest_face(photo), points[0, list(map(ALL_NAMES.index, WEBMORPH189[:2]))]
            cases.append([Case(photo, face, ALL_NAMES, marks, pupils, person.held_out) for marks in points])
    return list(zip(*cases, strict=True))


def with_other_habits(cases):
    """Each feature is shifted as a whole by about 4%, each point by 2% more, and the hand is unsteady."""
    rng, features, shifts = np.random.default_rng(0), {}, {}
    for name in WEBMORPH189:
        if not name.startswith("left"):
            feature = features.setdefault(name.removeprefix("right_").split("_")[0], rng.normal(0, 0.028, 2))
            shifts[name] = (feature + rng.normal(0, 0.014, 2)) * (name.startswith("right"), 1)
    habits = np.array([on_both_sides(shifts)[name] for name in WEBMORPH189])
    return [case.only(WEBMORPH189).shifted(habits + rng.normal(0, HAND, habits.shape)) for case in cases]


def lessons(cases, count):
    """Each scored face with some of the others, in a few draws."""
    rng = np.random.default_rng(0)
    for _ in range(DRAWS):
        taught = rng.permutation(cases)[: count + 1]
        shared = learn_convention([case.example for case in taught[:count]])
        for case in (case for case in cases if case.scored):
            others = [other for other in taught if other is not case][:count]
            is_taught = case in taught[:count]
            yield case, others, learn_convention([each.example for each in others]) if is_taught else shared


def count_off(cases, start, counts=(1, EXAMPLES)):
    """The control takes a case's points from `start`, and adds the examples' mean miss."""
    row = {"the control's start": np.mean([case.off(start(case)).sum() for case in cases if case.scored])}
    for count in counts:
        found = []
        for case, others, convention in lessons(cases, count):
            offsets = np.mean([(each.marks - start(each)) @ (1, 1j) / each.unit for each in others], axis=0)
            moves = offsets * case.unit
            by_offset = start(case) + np.column_stack([moves.real, moves.imag])
            learnt = anchor_points(case.proposal(convention).anchors, case.names)
            found.append([case.off(by_offset).sum(), case.off(learnt).sum()])
        row[f"offsets of {count}"], row[f"learnt from {count}"] = np.mean(found, axis=0)
    return ", ".join(f"{title} {value:.1f}" for title, value in row.items())


def detected(case):
    return anchor_points(case.face.anchors(case.names))


def orders(proposed):
    """Of the points that W first visits, the share that is off; and the drags early in the queue."""
    visits, queue = [], []
    for case, proposal in proposed:
        off = dict(zip(case.names, case.off(anchor_points(proposal.anchors, case.names)), strict=True))
        face = Face(
            proposal.anchors, confidence=case.face.confidence, expected_misses=proposal.expected_misses
        )
        review = review_anchors(AnchorFitter(load_model(), case.photo.size, {}), face.anchors, case.names)
        furthest = sorted(review.distances, key=review.distances.get, reverse=True)
        firsts = [[off[name] for name in order[:VISITS]] for order in (by_doubt(face, review), furthest)]
        visits.append([*np.mean(firsts, axis=1), np.mean(list(off.values()))])
        queue.append([trust(Entry((face,))), face.confidence, sum(off.values())])
    yield (
        "  W's first ten that are off",
        "{:.0%}; furthest from the 3D face {:.0%}, at random {:.0%}".format(*np.mean(visits, axis=0)),
    )
    *keys, drags = np.transpose(queue)
    firsts = [drags[np.argsort(key)[: len(drags) // 4]].mean() for key in (*keys, -drags)]
    words = "{:.1f}; by confidence {:.1f}, at best {:.1f}, at random {:.1f}"
    yield "  Points off in the queue's first quarter", words.format(*firsts, drags.mean())


def webmorph():
    for elsewhere, photos in enumerate(("As taken", "Reframed")):
        plain, on_hair = london(elsewhere)
        templates = [case.only(WEBMORPH189) for case in plain]
        for habits, cases in (("London's", templates), ("other", with_other_habits(on_hair))):
            found = np.mean(
                [case.off(anchor_points(case.proposal().anchors)).sum() for case in cases if case.scored]
            )
            yield (
                f"{photos}, {habits} habits",
                f"{count_off(cases, detected)}, before learning {found:.1f}",
            )
        if not elsewhere:
            taught = lessons(templates, EXAMPLES)
            yield from orders((case, case.proposal(convention)) for case, _, convention in taught)


def in_our_convention(cases, new):
    """In iBUG's points and `new` ones; with each point's weights on `ALL_NAMES`, and its shift to come."""
    between = {name: (name,) for name in IBUG68} | {name: near for name, (near, _) in new.items()}
    between = {mirror_name(name): tuple(map(mirror_name, near)) for name, near in between.items()} | between
    blends = np.array([np.isin(ALL_NAMES, near) / len(near) for near in between.values()])
    shifts = on_both_sides(SHIFTED | {name: shift for name, (_, shift) in new.items()})
    shifts = np.array([shifts.get(name, (0, 0)) for name in between])
    cases = [replace(case, names=tuple(between), marks=blends @ case.marks) for case in cases]
    return cases, blends, shifts


def unlearnt(cases, guides):
    """The new points' misses (faces, points) in each tenth of the cases, by a scheme made from its first."""
    model, size, misses = load_model(), (1350, 1350), []
    names = tuple(name for name in cases[0].names if name not in ALL_NAMES)
    for number, (case, points) in enumerate(zip(cases, guides, strict=True)):
        case, detected = case.only(names), anchors_from_points(ALL_NAMES, points)
        if number % 10 == 0:
            example = Example(anchors_from_points(names, case.marks), detected, size)
            places = with_places(Scheme("", names), [example], model).places
            fitter = AnchorFitter(model, size, own_vertices(model, places), places)
        else:
            gaps = anchor_points(fitter.complete(detected, names)) - case.marks
            misses.append(np.linalg.norm(gaps, axis=1) / abs(case.unit))
    return np.array(misses)


def folds():
    """The people who are not test people, each with outer points by steps that were learnt without them."""
    people = [observe(person) for person in read_people(DATA / "london") if person.name not in TEST_PEOPLE]
    refined, rng = in_folds(people), np.random.default_rng(0)
    pupils = list(map(ALL_NAMES.index, WEBMORPH189[:2]))
    marks = [taken.look.to_photo(taken.places) for taken, *_ in people]
    own, _, shifts = in_our_convention(
        [Case(None, None, ALL_NAMES, at, at[pupils]) for at in marks], NEW | OUTER
    )
    own = [case.shifted(shifts + rng.normal(0, HAND, shifts.shape)) for case in own]
    for title, group in (("inferred", people), ("found in the photo", refined)):
        misses = np.array([np.abs(taken.places - taken.look.places) for taken, *_ in group])
        off = misses[:, np.isin(ALL_NAMES, WEBMORPH189)] > TOLERANCE
        yield f"{len(group)} people in folds, {title}", f"{off.sum(axis=1).mean():.1f}"
        misses = unlearnt(own, [taken.look.to_photo(taken.look.places) for taken, *_ in group])
        words = f"{(misses > TOLERANCE).sum(axis=1).mean():.1f} off, by {misses.mean():.1%} on average"
        yield f"  {misses.shape[1]} new points before learning", words


def own():
    """The control is told which built-in points each new one lies between."""
    rng = np.random.default_rng(0)
    for elsewhere, photos in enumerate(("As taken", "Reframed")):
        cases, blends, shifts = in_our_convention(london(elsewhere)[0], NEW)
        cases = [case.shifted(shifts + rng.normal(0, HAND, shifts.shape)) for case in cases]
        row = count_off(cases, lambda case, blends=blends: blends @ case.look.to_photo(case.look.places))
        yield f"{photos}, our own {len(blends)} points", row


def poses():
    """One person in two schemes that are not built in, so the control is the examples' mean shape."""
    for pattern in ("lisa*.jpg", "*cm.jpg"):
        cases = []
        for path in sorted((DATA / "poses").glob(pattern)):
            photo, template = read_photo(path), path.with_suffix(".tem")
            marks = np.loadtxt(template, skiprows=1, max_rows=int(template.read_text().split()[0]))
            face = detect_largest_face(photo)
            pupils = anchor_points(face.anchors(WEBMORPH189[:2]))
            cases.append(Case(photo, face, tuple(map(str, range(len(marks)))), marks, pupils))
        row = count_off(cases, lambda case: np.tile(case.pupils.mean(axis=0), (len(case.names), 1)), [3])
        yield f"poses/{pattern}, {len(marks)} points", row


def _everyday(path):
    (marked,) = read_faces(path.with_suffix(".pts"), path)
    photo, marks = read_photo(path), anchor_points(marked, IBUG68)
    face = min(faces_in(photo), key=lambda face: np.abs(anchor_points(face.anchors()) - marks).sum())
    return Case(photo, face, IBUG68, marks, marks[36:48].reshape(2, 6, 2).mean(axis=1))


def error_of_300w(case, proposal):
    gaps = np.linalg.norm(anchor_points(proposal.anchors, IBUG68) - case.marks, axis=1)
    return gaps.mean() / np.linalg.norm(case.marks[36] - case.marks[45])


def everyday():
    paths = sorted((DATA / "everyday").glob("*.jpg"))[not DEVELOPING :: 2]
    cases = list(map(_everyday, paths))
    errors = np.array([error_of_300w(case, case.proposal()) for case in cases])
    helen = np.array([path.name.startswith("helen") for path in paths])
    words = f"{errors.mean():.2%} (standard error {errors.std() / len(errors) ** 0.5:.2%})"
    yield (
        f"{len(cases)} everyday faces",
        f"{words}; HELEN {errors[helen].mean():.2%}, AFW {errors[~helen].mean():.2%}",
    )
    errors = [error_of_300w(case, case.proposal(taught)) for case, _, taught in lessons(cases, EXAMPLES)]
    yield "  After ten examples", f"{np.mean(errors):.2%}"
    yield from orders((case, case.proposal()) for case in cases)


def samples(key):
    """mmpose's faces of a data set: each photo, its marks, and the detector's face under them."""
    folder = DATA / "landmarks" / key.split("-")[0]
    for path in sorted(folder.glob("*.jpg")):
        photo = read_photo(path)
        for marked in read_faces(next(folder.glob("*.json")), path):
            tip = anchor_points(marked, ["nose_tip"])
            yield (
                photo,
                marked,
                min(faces_in(photo), key=lambda face: np.abs(face.landmarks["nose_tip"] - tip).sum()),
            )


def data_set_errors(key):
    """Over the outer eye distance: the proposal's misses on the outline, elsewhere and on all; the outline's
    from the 3D face that is fitted to the marks; and the converted iBUG jaw's from the detector's."""
    model, names, rows = load_model(), SCHEMES[key].names, []
    for photo, marked, face in samples(key):
        fitter, jaw = AnchorFitter(model, photo.size, {}), IBUG68[:17]
        proposed = proposed_face(face, photo, Document(scheme=key), model).anchors
        on_mesh = fitter.locate(fitter.fit(marked), names[:33])
        converted = {**estimated(fitter, marked, jaw), **marked}
        marks = anchor_points(marked, names)
        misses = anchor_points(proposed, names) - marks
        gaps = [misses[:33], misses[33:], misses, list(on_mesh.values()) - marks[:33]]
        gaps.append(anchor_points(converted, jaw) - anchor_points(face.anchors(jaw)))
        span = np.linalg.norm(np.diff(anchor_points(marked, both("eye_outer")), axis=0))
        rows.append([np.linalg.norm(each, axis=1).mean() / span for each in gaps])
    return np.mean(rows, axis=0)


def data_sets():
    words = "outline {:.1%}, others {:.1%}, all {:.1%}; fitted outline {:.1%}; converted jaw {:.1%}"
    for key in ("wflw-98", "lapa-106"):
        yield key, words.format(*data_set_errors(key))


if __name__ == "__main__":
    parts = (webmorph, folds, own, poses, everyday, data_sets)
    for part in [part for part in parts if part.__name__ in sys.argv] or parts:
        for title, result in part():
            print(f"{title}: {result}", flush=True)
