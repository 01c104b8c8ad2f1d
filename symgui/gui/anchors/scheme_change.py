"""Changing the project's scheme, and converting the faces that are marked."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symgui.annotation.anchor_moves import AnchorFitter
from symgui.annotation.curves import evened
from symgui.errors import InputError
from symgui.gui.anchors.state import Annotation
from symgui.gui.dialogs.questions import ask
from symgui.gui.session.jobs import Job
from symgui.gui.wording import counted
from symgui.landmarks.anchors import Anchors
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.project.anchor_edits import in_order
from symgui.project.document import Document, Face, FaceRef
from symgui.project.own_schemes import other_scheme, tied_to
from symgui.project.proposals import proposal_for, propose_faces
from symgui.project.renaming import with_renames

_ALL, _ALL_TRIMMED, _THIS = "Convert All", "Convert All and Remove Those", "Only This Face"


def use_scheme(
    annotation: Annotation,
    document: Document,
    renames: Mapping[str, str] | None = None,
    ask_anyway: bool = False,
) -> None:
    """Take `document`, with its other scheme, and convert faces in the background, as one undo step.

    `renames` gives the new name of each point that the faces know by another.
    """
    document = with_renames(document, renames or {})
    session, gesture, names = annotation.session, object(), document.scheme_names
    faces = {
        FaceRef(path, face.id): face
        for path, entry in document.photos.items()
        for face in entry.faces
        if face.anchors and not face.outdated and face.anchors.keys() != set(names)
    }
    answer = _ask_which(faces, names) if ask_anyway or faces.keys() - {session.face_ref} else _THIS
    if answer is None:
        return
    if answer == _THIS:
        faces = {ref: face for ref, face in faces.items() if ref == session.face_ref}
    document = tied_to(document, session.model) if session.model else document
    settings = {name: getattr(document, name) for name in ("scheme", "own_schemes", "own_points")}
    session.edit("Change scheme", lambda now: replace(with_renames(now, renames or {}), **settings), gesture)
    if (model := session.model) is None or not faces:
        return

    def work(job: Job) -> dict[FaceRef, Anchors]:
        converted = {}
        for ref, face in job.each(faces.items()):
            anchors: Anchors = {name: face.anchors[name] for name in names if name in face.anchors}
            with suppress(InputError):  # The photo is missing, or has too few points to propose any from.
                if len(anchors) < len(names):
                    anchors = _completed(face, session.photos.read(ref.photo).photo, document, model)
                anchors = evened(anchors, document.even_curves)
                converted[ref] = (
                    anchors if answer == _ALL_TRIMMED else in_order({**face.own_anchors, **anchors}, names)
                )
        return converted

    def arrived(converted: dict[FaceRef, Anchors]) -> None:
        if session.document.scheme_names != names:  # The change has been undone meanwhile.
            return

        def take(ref: FaceRef, now: Face) -> Face:
            return replace(now, anchors=converted[ref]) if now.anchors == faces[ref].anchors else now

        def with_converted(document: Document) -> Document:
            for ref in converted:
                document = document.with_face(ref, partial(take, ref))
            return document

        session.edit("Change scheme", with_converted, gesture)
        extra = sum(len(anchors.keys() - set(names)) for anchors in converted.values())
        kept = f" Kept {counted(extra, 'placed or checked point')} outside the scheme." if extra else ""
        session.say(f"Converted {len(converted):,} of {counted(len(faces), 'face')}.{kept}")

    session.jobs.run("Changing the scheme", work, arrived, key="scheme", of_project=True)


def take_scheme_of_face(annotation: Annotation) -> None:
    document = annotation.session.document
    use_scheme(
        annotation, replace(document, scheme=other_scheme(document, annotation.anchors) or document.scheme)
    )


def convert_to_scheme(annotation: Annotation) -> None:
    use_scheme(annotation, annotation.session.document, ask_anyway=True)


def _ask_which(faces: dict[FaceRef, Face], names: tuple[str, ...]) -> str | None:
    text = f"Convert the {counted(len(faces), 'face')} in another scheme?"
    if checked := sum(face.checked for face in faces.values()):
        text += f"\n\nA checked face that changes loses its tick, and {checked:,} of them have one."
    if extra := sum(len(face.own_anchors.keys() - set(names)) for face in faces.values()):
        points = counted(extra, "placed or checked point")
        text += f"\n\nThe scheme lacks {points}. They stay unless you remove them."
    return ask("Change the Scheme?", text, [_ALL, *[_ALL_TRIMMED] * bool(extra), _THIS])


def _completed(face: Face, photo: Photo, document: Document, model: MorphableModel) -> Anchors:
    """The detector knows the new points better than the 3D face does, if this face is its work."""
    proposals = propose_faces(photo, document, model) if face.confidence is not None else []
    proposed = proposal_for(replace(face, checked=True), [], proposals) or Face()
    fitter = AnchorFitter(model, photo.size, document.own_points, document.places)
    return fitter.complete({**proposed.anchors, **face.anchors}, document.scheme_names)
