"""Two annotators' agreement, as a table and as sentences for a paper."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from symgui.analysis.agreement import ShapeAgreement, Spread, Spreads, eye_distance, shape_agreement, spreads
from symgui.annotation.anchor_moves import AnchorFitter
from symgui.errors import InputError
from symgui.io.photo.file import read_photo_size
from symgui.io.spreadsheet import csv_text
from symgui.model.morphable import MorphableModel
from symgui.project.document import Document, FaceRef
from symgui.project.second_set import Compared, compared

_COLUMNS = (
    *("level", "name", "face", "unit", "n", "mean", "sd", "median", "max", "tem_dahlberg"),
    *("bias_x", "bias_y", "icc_2_1_procrustes", "repeatability_procrustes_anova"),
)
_SAME_PIXELS = 0.01


def _fitted_eyes(face: Compared, photo: Path, document: Document, model: MorphableModel) -> float | None:
    try:
        fitter = AnchorFitter(model, read_photo_size(photo), document.own_points)
        return eye_distance(fitter.complete(face.first, ("left_pupil", "right_pupil")))
    except InputError:  # The photo is missing, or too few of the points are on the skin.
        return None


@dataclass(frozen=True)
class AgreementReport:
    faces: Sequence[Compared]
    places: Sequence[tuple[FaceRef, int]]
    """Where each of `faces` is, and its number on its photo."""
    by_unit: dict[str, Spreads]
    shape: ShapeAgreement | None
    left_out: int
    """The second annotator's faces that are not among `faces`."""

    @classmethod
    def of(cls, document: Document, model: MorphableModel | None = None) -> "AgreementReport":
        faces, places = [], []
        for path, entry in document.photos.items():
            for each in compared(entry):
                needs_fit = not (eye_distance(each.first) or eye_distance(each.second))
                eyes = _fitted_eyes(each, path, document, model) if model and needs_fit else None
                faces.append(replace(each, fitted_eyes=eyes))
                places.append((FaceRef(path, each.face.id), entry.faces.index(each.face) + 1))
        units = dict.fromkeys(unit for face in faces for unit in face.units)
        left_out = sum(len(entry.second) for entry in document.photos.values()) - len(faces)
        by_unit = {unit: spreads(faces, unit) for unit in units}
        return cls(faces, places, by_unit, shape_agreement(faces), left_out)

    def table(self) -> str:
        """CSV: in each unit, a row for all, then one for each point, then one for each face."""
        shape = self.shape or ShapeAgreement(0, None, None, {})
        rows: list[Sequence[object]] = [_COLUMNS]

        def add(level: str, name: str, face: object, unit: str, spread: Spread, *rest: float | None) -> None:
            figures = (None if value is None else round(value, 5) for value in (*spread, *rest))
            rows.append((level, name, face, unit, *figures))

        for unit, (overall, by_point, by_face) in self.by_unit.items():
            add("all", "", "", unit, overall, shape.icc, shape.repeatability)
            for name, spread in by_point.items():
                add("point", name, "", unit, spread, shape.icc_by_point.get(name), None)
            for index, spread in by_face.items():
                add("photo", self.photo(index).name, self.places[index][1], unit, spread, None, None)
        return csv_text(rows)

    def photo(self, index: int) -> Path:
        return self.places[index][0].photo

    def summary(self) -> str:
        sentences = [*self._findings()] if self.faces else []
        if self.left_out:
            sentences.append(
                f"Of the second annotator's faces, {self.left_out:,} are left out: the first has not checked "
                "them, marked them in sight of the second's, or has the very same points or none alike."
            )
        return " ".join(sentences)

    def _findings(self) -> list[str]:
        distances = [distance for face in self.faces for distance in face.distances.values()]
        first = " and ".join(dict.fromkeys(filter(None, (each.face.checker for each in self.faces))))
        second = " and ".join(dict.fromkeys(each.annotator for each in self.faces))
        sentences = [
            f"Two annotators ({first or 'unnamed'}; {second}) each marked {len(self.faces):,} faces, "
            f"with {len(distances):,} points in common."
        ]
        for unit, (all_, _, by_face) in self.by_unit.items():
            some = f", on {len(by_face):,} faces" if len(by_face) < len(self.faces) else ""
            deviation = "" if all_.sd is None else f"SD {all_.sd:.3g}, "
            sentences.append(
                f"In {unit}{some}, the mean distance was {all_.mean:.3g} "
                f"({deviation}median {all_.median:.3g}) and the TEM {all_.tem:.3g}."
            )
        if any(face.fitted_eyes for face in self.faces):
            sentences.append("The eye distance is that of a 3D face fitted to the points.")
        sentences.append("TEM is Dahlberg's technical error of measurement, for one coordinate.")
        if (shape := self.shape) and shape.repeatability is not None and shape.icc is not None:
            sentences.append(
                f"After generalised Procrustes analysis of {len(shape.icc_by_point)} points on "
                f"{shape.faces:,} faces, the repeatability of shape was {shape.repeatability:.3f} (one-way "
                f"Procrustes ANOVA; Arnqvist and Mårtensson 1998), and ICC(2,1) was {shape.icc:.3f} "
                "(Shrout and Fleiss 1979)."
            )
        if same := sum(distance < _SAME_PIXELS for distance in distances):
            sentences.append(
                f"{same:,} points were identical, as when both accept a proposal, which flatters the figures."
            )
        return sentences
