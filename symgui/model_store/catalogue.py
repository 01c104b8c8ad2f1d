"""The models that we know by name: those that may be downloaded, and those that must be applied for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Download:
    address: str
    """The folder that holds `files`."""
    files: tuple[str, ...]
    size: int
    """Bytes in all. Only a guide for the progress bar where there is no `content_hash`."""
    content_hash: str | None = None
    """`importing.content_hash` of the files in the order of their names."""


@dataclass(frozen=True)
class KnownModel:
    title: str
    contents: str
    source: str
    licence: str
    page: str
    download: Download | None = None
    file: str = ""
    """What to install, once a locked model has been granted."""


_ICT_SIDED = (
    "browDown", "browInnerUp", "browOuterUp", "cheekPuff", "cheekSquint", "eyeBlink", "eyeLookDown",
    "eyeLookIn", "eyeLookOut", "eyeLookUp", "eyeSquint", "eyeWide", "mouthDimple", "mouthFrown",
    "mouthLowerDown", "mouthPress", "mouthSmile", "mouthStretch", "mouthUpperUp", "noseSneer",
    "cheekRaiser", "PupilDilate",
)  # fmt: skip
_ICT_MESHES = (
    "generic_neutral_mesh", "jawForward", "jawLeft", "jawOpen", "jawRight", "mouthClose", "mouthFunnel",
    "mouthLeft", "mouthPucker", "mouthRight", "mouthRollLower", "mouthRollUpper", "mouthShrugLower",
    "mouthShrugUpper",
    *(f"{stem}_{side}" for stem in _ICT_SIDED for side in "LR"),
    *(f"identity{i:03}" for i in range(100)),
)  # fmt: skip
_BASEL_TERMS = "Non-commercial research, on application"

KNOWN_MODELS = {
    "ict-facekit": KnownModel(
        "ICT-FaceKit",
        "100 shape components and 53 expressions, no albedo",
        "USC Institute for Creative Technologies",
        "MIT",
        "https://github.com/ICT-VGL/ICT-FaceKit",
        Download(
            "https://github.com/ICT-VGL/ICT-FaceKit/raw/da5f95a607f5e6b37755b38d3385d7f2853732e5/FaceXModel",
            ("vertex_indices.json", *(f"{stem}.obj" for stem in _ICT_MESHES)),
            404_771_912,
            "498cd1b601986b2b5db84a6c4e39b2a5e916c42dda9d7089f04237175dc2f673",
        ),
    ),
    "gnm": KnownModel(
        "GNM Head",
        "253 shape components and 383 expressions, no albedo",
        "Google",
        "Apache-2.0",
        "https://github.com/google/GNM",
        Download("https://huggingface.co/google/gnm-v3/resolve/main/v3_0", ("gnm_head.npz",), 53_000_000),
    ),
    "basel-2009": KnownModel(
        "Basel Face Model 2009",
        "199 shape and 199 albedo components",
        "University of Basel",
        _BASEL_TERMS,
        "https://faces.dmi.unibas.ch/bfm/",
        file="01_MorphableModel.mat",
    ),
    "basel-2017": KnownModel(
        "Basel Face Model 2017",
        "199 shape and 199 albedo components, 100 expressions",
        "University of Basel",
        _BASEL_TERMS,
        "https://faces.dmi.unibas.ch/bfm/bfm2017.html",
        file="model2017-1_bfm_nomouth.h5",
    ),
    "basel-2019": KnownModel(
        "Basel Face Model 2019",
        "199 shape and 199 albedo components, 100 expressions",
        "University of Basel",
        _BASEL_TERMS,
        "https://faces.dmi.unibas.ch/bfm/bfm2019.html",
        file="model2019_bfm.h5",
    ),
    "surrey": KnownModel(
        "Surrey Face Model",
        "63 shape components and 6 expressions in the version that comes with eos",
        "University of Surrey",
        "Non-commercial; the larger and coloured versions on application",
        "https://cvssp.org/faceweb/3dmm/facemodels/",
        file="sfm_shape_3448.bin",
    ),
    "flame": KnownModel(
        "FLAME",
        "300 shape components and 100 expressions, no albedo",
        "Max Planck Institute for Intelligent Systems",
        "On registration; most versions for non-commercial research",
        "https://flame.is.tue.mpg.de",
        file="generic_model.pkl",
    ),
}
_SPELLINGS = {
    "ict": "ict-facekit",
    "gnm-head": "gnm",
    "basel": "basel-2019",
    "bfm": "basel-2019",
    "sfm": "surrey",
}


def known_name(name: str) -> str | None:
    """The key of `KNOWN_MODELS` that a user means by `name`."""
    name = _SPELLINGS.get(name.casefold(), name.casefold())
    return name if name in KNOWN_MODELS else None


def how_to_get(name: str) -> str:
    known = KNOWN_MODELS[name]
    if known.download:
        return f"download it with: symgui models install {name}"
    return f"it may not be handed on, so apply at {known.page}, then: symgui models install {known.file}"
