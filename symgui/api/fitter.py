"""Fits one person: from a photo, from several, or from a video."""

import hashlib
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec

from symgui.analysis.head import FittedView, Head
from symgui.annotation.places import own_vertices
from symgui.api.face import FittedFace, PathLike
from symgui.api.recipes import StageName, loaded_recipe
from symgui.api.settings import Locks, Mask, Settings
from symgui.errors import Cancelled, InputError
from symgui.fitting.pipeline import ViewError, check_view_count, fit_views
from symgui.fitting.recipe import Recipe
from symgui.fitting.request import FitRequest
from symgui.fitting.result import FitResult, Progress
from symgui.io.landmarks.layouts import Layouts
from symgui.io.landmarks.scheme_file import load_scheme
from symgui.io.landmarks.sheet import Sheet
from symgui.io.photo.file import find_photos, read_photo
from symgui.io.stamp import stamp_of
from symgui.io.video_file import is_video, videos_passed_over
from symgui.landmarks.anchors import Anchors
from symgui.landmarks.detector.faces import DetectedFace, detect_largest_face
from symgui.landmarks.scheme import Scheme
from symgui.linking.reading import largest_face, read_beside, read_sheet
from symgui.model.morphable import MorphableModel
from symgui.model.pairs import Pairs
from symgui.model_store.library import load_model, reference_to
from symgui.model_store.places import model_inputs
from symgui.photo.photo import Photo
from symgui.presentation.face import shown_name
from symgui.render.parameters import Parameters
from symgui.results.earlier_fit import EarlierFit
from symgui.runtime.progress import Report, unreported
from symgui.terms.catalogue import SHIPPED_TERMS, TERMS
from symgui.video.clip import fit_clip, read_frames


def fit_photo(
    photo: PathLike | Photo,
    landmarks: PathLike | Anchors | None = None,
    recipe: PathLike | Recipe | None = None,
    model: PathLike | MorphableModel | None = None,
    *,
    like: PathLike | None = None,
    pairs: PathLike | Pairs | None = None,
    locks: Locks | None = None,
    exclude: Mask | None = None,
    include: Mask | None = None,
    start: Parameters | None = None,
    last_stage: StageName | None = None,
    scheme: PathLike | Scheme | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    should_stop: Callable[[], bool] | None = None,
) -> FittedFace:
    """Fit one photo or video. Raises `InputError`, naming the file and the cause, for unusable input.

    Anchors come from `landmarks`, else from a landmark file with the photo's stem beside it, else from the
    detector's largest face. `like` is a `fit.json` whose anchors and settings stand in for those not given.
    `scheme` names the points of a file that does not, and gives your own points their places.
    """
    settings = Settings(pairs, locks, exclude, include, start, last_stage)
    fitter = Fitter(
        landmarks, recipe, model, like, on_progress, should_stop, settings=settings, scheme=scheme
    )
    return fitter.fit_one(photo)


def fit_together(
    photos: PathLike | Iterable[PathLike | Photo],
    landmarks: PathLike | None = None,
    recipe: PathLike | Recipe | None = None,
    model: PathLike | MorphableModel | None = None,
    *,
    like: PathLike | None = None,
    pairs: PathLike | Pairs | None = None,
    locks: Locks | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    should_stop: Callable[[], bool] | None = None,
) -> list[FittedFace]:
    """Fit photos, folders or videos of one person: a face for each, all with one shape and one texture."""
    given = [photos] if isinstance(photos, str | Path) else list(photos)
    warn_of_videos([each for each in given if not isinstance(each, Photo)])
    found = [one for each in given for one in ([each] if isinstance(each, Photo) else find_photos(each))]
    check_view_count(len(found))
    fitter = Fitter(landmarks, recipe, model, like, on_progress, should_stop, settings=Settings(pairs, locks))
    return fitter.fit([fitter.prepare(photo) for photo in found])


def warn_of_videos(paths: Sequence[PathLike]) -> None:
    for note in videos_passed_over(map(Path, paths)):
        warnings.warn(note, stacklevel=3)


@dataclass(eq=False)
class Subject:
    """A photo or video that is ready to be fitted. Of a video, the most frontal frame comes first."""

    path: Path | None
    stamp: str
    blamed: object
    """The file that its anchors came from."""
    requests: list[FitRequest] = field(default_factory=list)
    frames: Sequence[int | None] = (None,)
    results: list[FitResult] = field(default_factory=list)
    """Those that choosing a video's frames has led to."""
    notes: list[str] = field(default_factory=list)
    sources: Sequence[Path] = ()


class SubjectError(InputError):
    subject: Subject


@dataclass
class Fitter:
    landmarks: PathLike | Anchors | None = None
    recipe: PathLike | Recipe | None = None
    model: PathLike | MorphableModel | None = None
    like: PathLike | None = None
    on_progress: Callable[[Progress], None] | None = None
    should_stop: Callable[[], bool] | None = None
    on_video: Report = unreported
    settings: Settings = field(default_factory=Settings)
    scheme: PathLike | Scheme | None = None
    _earlier: EarlierFit | None = None
    _recipe: Recipe | None = None

    @property
    def input_files(self) -> list[Path]:
        named = (self.landmarks, self.recipe, self.like, self.settings.pairs, self.scheme)
        files = [Path(given) for given in named if isinstance(given, str | Path)]
        return files + model_inputs(self.model if isinstance(self.model, str | Path) else None)

    def load(self) -> "Fitter":
        """Read the recipe and any other model now. A fault is then met once, and a later edit not at all."""
        self._loaded_recipe(), self._model(), self._layouts
        return self

    def mark(self, path: Path) -> str | None:
        """A hash of all that the fit of this file is given. None if a term of the user's own may run."""
        if TERMS.keys() - SHIPPED_TERMS:
            return None
        model, sheet = self._model() or load_model(), None if is_video(path) else self._sheet(path)
        files = [given for given in (path, self.settings.pairs) if isinstance(given, str | Path)]
        given = (
            shown_name(path), [stamp_of(Path(file)) for file in files], sheet and largest_face(sheet),
            model.digest, model.corrections, self._model_reference(), self._loaded_recipe(),
            self.settings.pairs, [*(self.settings.locks or {}).items()], self._layouts.own,
            (earlier := self._earlier_fit()) and earlier.stamp,
        )  # fmt: skip
        return hashlib.sha256(msgspec.msgpack.encode(given, enc_hook=_plain)).hexdigest()

    def fit_one(self, photo: PathLike | Photo) -> FittedFace:
        return self.fit([self.prepare(photo)])[0]

    def prepare(self, photo: PathLike | Photo) -> Subject:
        path = None if isinstance(photo, Photo) else Path(photo)
        if path and is_video(path):
            return self._prepare_video(Subject(path, stamp_of(path), self.like or path), path)
        pixels = photo if isinstance(photo, Photo) else read_photo(Path(photo))
        subject = Subject(path, stamp_of(path) if path else "", self.like or path or "the photo")
        sheet = self._sheet(path)
        if sheet is None and self.landmarks is None and self.like is None:
            sheet = _detected(pixels, path)
        request = self._request(pixels, subject)
        if own := self._layouts.own:
            request = request.with_inputs(own_points=own_vertices(request.model, own.places))
        if isinstance(self.landmarks, Mapping):
            request = request.with_inputs(anchors=self.landmarks)
        if sheet:
            request = request.with_inputs(anchors=largest_face(sheet))
            subject.blamed, subject.sources = (*sheet.sources, subject.blamed)[0], sheet.sources
            subject.notes += sheet.notes
        subject.requests = [self.settings.applied(request)]
        return subject

    def fit(self, subjects: Sequence[Subject]) -> list[FittedFace]:
        views = [(each, *view) for each in subjects for view in zip(each.requests, each.frames, strict=True)]
        requests, earlier = [request for _, request, _ in views], self._earlier
        check_view_count(len(requests))
        if earlier and self.landmarks is None:
            earlier.check_complete([subject.stamp for subject, _, _ in views])
        try:
            ready = [] if subjects[1:] else subjects[0].results
            results = ready or fit_views(requests, self._first_view, self.should_stop)
        except ViewError as error:
            blame = SubjectError(f"{views[error.view][0].blamed}: {error}")
            blame.subject = views[error.view][0]
            raise blame from error
        fits = [
            FittedView(
                request.photo, result, shown_name(subject.path) if subject.path else "", subject.stamp, frame
            )
            for (subject, request, frame), result in zip(views, results, strict=True)
        ]
        head, reference = Head(requests[0].model, fits), self._model_reference()
        if earlier and self.model is None:
            reference = earlier.model_reference
        read = [file for each in subjects for file in (each.path, *each.sources) if file]
        inputs = tuple(file.absolute() for file in (*self.input_files, *read))
        firsts = accumulate((len(subject.requests) for subject in subjects), initial=0)
        return [
            FittedFace(
                head.model, fits[first].photo, results[first], subject.path, reference, inputs,
                (*(earlier.notes if earlier else ()), *subject.notes), stamp=subject.stamp, joint=head,
            )
            for subject, first in zip(subjects, firsts, strict=False)
        ]  # fmt: skip

    def _request(self, photo: Photo, subject: Subject, frame: int | None = None) -> FitRequest:
        if earlier := self._earlier_fit():
            request = earlier.request(photo, None if self.landmarks is not None else (subject.stamp, frame))
            if self.recipe is not None or self.landmarks is not None:
                request = replace(request, restart=None, last_stage=None)
        else:
            request = FitRequest.of(self._model() or load_model(), photo, {})
        return request if self.recipe is None else request.with_inputs(recipe=self._loaded_recipe())

    def _sheet(self, path: Path | None) -> Sheet | None:
        """From the landmark file that was named, or else from those beside the photo."""
        if isinstance(self.landmarks, str | Path):
            return read_sheet(Path(self.landmarks), path, None, self._layouts)
        unnamed = self.landmarks is None and self.like is None
        return read_beside(path, None, self._layouts) if path and unnamed else None

    def _prepare_video(self, subject: Subject, path: Path) -> Subject:
        def report(step: str, done: float) -> None:
            self.on_video(step, done)
            if self.should_stop and self.should_stop():
                raise Cancelled

        def request_for(photo: Photo, face: DetectedFace) -> FitRequest:
            return self.settings.applied(self._request(photo, subject).with_inputs(anchors=face.anchors()))

        if self.landmarks is not None:
            raise InputError(f"{path}: a video takes no landmark file; correct its frames in the window")
        if earlier := self._earlier_fit():
            frames = read_frames(path, earlier.frames_of(subject.stamp, path), report)
            subject.requests = [
                self.settings.applied(self._request(frame.photo, subject, frame.number)) for frame in frames
            ]
        else:
            clip = fit_clip(path, request_for, report, self._first_view)
            frames, subject.requests, subject.results, subject.notes = clip
        subject.frames = [frame.number for frame in frames]
        return subject

    def _first_view(self, steps: Sequence[Progress]) -> None:
        if self.on_progress:
            self.on_progress(steps[0])

    @cached_property
    def _layouts(self) -> Layouts:
        return Layouts(load_scheme(self.scheme) if self.scheme else None)

    def _loaded_recipe(self) -> Recipe | None:
        if self.recipe is not None and self._recipe is None:
            self._recipe = loaded_recipe(self.recipe)
        return self._recipe

    def _model_reference(self) -> str | None:
        return reference_to(self.model) if isinstance(self.model, str | Path) else None

    def _model(self) -> MorphableModel | None:
        return load_model(reference_to(self.model)) if isinstance(self.model, str | Path) else self.model

    def _earlier_fit(self) -> EarlierFit | None:
        if self.like is not None and self._earlier is None:
            self._earlier = EarlierFit(Path(self.like), self._model())
        return self._earlier


def find_landmarks(photo: Photo, path: Path | None) -> Sheet:
    """The landmark files beside the photo, or else the detector's largest face."""
    return (path and read_beside(path)) or _detected(photo, path)


def _detected(photo: Photo, path: Path | None) -> Sheet:
    if face := detect_largest_face(photo):
        return Sheet(path, [face.anchors()])
    raise InputError(
        f"{path or 'the photo'}: no face was found. Place its anchors in the window, or give a landmark file"
    )


def _plain(value: Any) -> object:
    """An array, one of numpy's numbers or a path, as msgspec can encode it."""
    return value.tolist() if hasattr(value, "tolist") else ascii(value)
