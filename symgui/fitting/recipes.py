"""The recipes that ship."""

import msgspec

from symgui.fitting.recipe import ROBUST_LOSSES, Options, Recipe, Stage

POSE = ("rotation", "position", "scale")
_LIGHT = ("light_direction", "ambient", "directed", "specular", "shininess", "gain", "offset", "contrast")

_PAPER = Recipe(
    name="paper",
    stages=(
        Stage(name="Pose", free=POSE, weights={"anchors": 40.0}, iterations=15),
        Stage(
            name="Shape",
            free=(*POSE, "shape"),
            weights={"anchors": 40.0, "texture_edges": 15.0, "contour_edges": 15.0, "shape_prior": 1.0},
            shape_fraction=0.2,
            iterations=8,
        ),
        Stage(
            name="Light",
            free=(*_LIGHT, "albedo"),
            weights={"pixels": 200.0, "symmetry": 200.0, "albedo_prior": 1.0},
            albedo_fraction=0.2,
            iterations=12,
        ),
        Stage(
            name="All",
            free=(*POSE, *_LIGHT, "shape", "albedo"),
            weights={"pixels": 200.0, "contour_edges": 15.0, "albedo_prior": 1.0, "shape_prior": 1.0},
            iterations=12,
        ),
        Stage(
            name="Regions",
            free=("shape", "albedo"),
            weights={
                "pixels": 400.0,
                "contour_edges": 15.0,
                "albedo_prior": 1.0,
                "shape_prior": 1.0,
                "highlights": 5.0,
            },
            iterations=4,
            regions=True,
        ),
    ),
)

_CAMERA = (*POSE, "nearness")
_REAL_LIGHT = (*_LIGHT, "gamma")
_GEOMETRY_PRIORS = {"shape_prior": 2.5, "shape_symmetry": 300.0, "expression_prior": 1.0, "camera_prior": 5.0}

_EXACT = 1e-6
"""The tolerance where steps are cheap. The next stage's correspondences depend on where they end."""

_DEFAULT = Recipe(
    name="default",
    options=Options(
        cast_shadows=True,
        linear_light=True,
        clipping=True,
        light_search=True,
        detector_noise=True,
        visibility=True,
        blur=True,
    ),
    losses={**ROBUST_LOSSES, "outline": "cauchy"},
    stages=(
        Stage(
            name="Pose",
            free=POSE,
            weights={"anchors": 40.0, "camera_prior": 1.0},
            iterations=30,
            tolerance=_EXACT,
        ),
        Stage(
            name="Shape",
            free=(*POSE, "expression", "shape"),
            weights={
                "anchors": 20.0,
                "texture_edges": 10.0,
                "contour_edges": 10.0,
                "outline": 60.0,
                "openings": 2.0,
                **_GEOMETRY_PRIORS,
            },
            shape_fraction=0.5,
            iterations=30,
            tolerance=_EXACT,
        ),
        Stage(
            name="Light",
            free=(*_REAL_LIGHT, "albedo"),
            weights={
                "pixels": 200.0,
                "symmetry": 50.0,
                "albedo_prior": 1.0,
                "light_prior": 1.0,
                "skin_tone": 1.0,
            },
            albedo_fraction=0.2,
            iterations=30,
            tolerance=_EXACT,
        ),
        Stage(
            name="All",
            free=(*_CAMERA, *_REAL_LIGHT, "expression", "shape", "albedo"),
            weights={
                "pixels": 1000.0,
                "anchors": 40.0,
                "openings": 2.0,
                "contour_edges": 100.0,
                "outline": 200.0,
                "symmetry": 20.0,
                "albedo_prior": 2.0,
                "light_prior": 1.0,
                "skin_tone": 1.0,
                **_GEOMETRY_PRIORS,
                "shape_prior": 3.5,
            },
            iterations=40,
            tolerance=1e-5,
        ),
        Stage(
            name="Regions",
            free=("shape", "albedo"),
            weights={
                "pixels": 1200.0,
                "anchors": 40.0,
                "openings": 2.0,
                "contour_edges": 30.0,
                "outline": 200.0,
                "symmetry": 20.0,
                "shape_symmetry": 300.0,
                "region_shape_tie": 10.0,
                "region_albedo_tie": 0.5,
            },
            iterations=15,
            tolerance=2e-4,
            regions=True,
        ),
    ),
)

RECIPES = {
    "default": _DEFAULT,
    "paper": _PAPER,
    "paper-no-symmetry": msgspec.structs.replace(_PAPER.without_term("symmetry"), name="paper-no-symmetry"),
}
