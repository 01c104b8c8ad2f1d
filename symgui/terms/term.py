"""What every cost term is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

from symgui.arrays import Array
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.terms.observations import Observations
from symgui.terms.space import ParameterLayout


@dataclass(frozen=True, eq=False)
class Residuals:
    """`values` (n,) in units of their noise, scaled so that their squares sum to the term's cost."""

    values: Array
    jacobians: dict[str, Array] = field(default_factory=dict)
    """By block: (n, k) for its k free values. Blocks that are not free may be left out, and are ignored."""
    diagonals: dict[str, Array] = field(default_factory=dict)
    """In place of `jacobians`, where residual i depends on the block's value i alone."""
    hessian_row_limit: dict[str, int] = field(default_factory=dict)
    """By block: a row from which its Jacobian is small enough to leave out of J'J.

    The gradient still has every row, so the minimum stays where it is.
    """

    def gradient(self) -> dict[str, Array]:
        """By block, J'r."""
        by_diagonals = {block: part * self.values[: len(part)] for block, part in self.diagonals.items()}
        return by_diagonals | {
            block: self.values.astype(part.dtype, copy=False) @ part for block, part in self.jacobians.items()
        }


class Term(ABC):
    """Made once for a stage, bound to the scene between steps, and evaluated while a step is judged.

    The weight is not the term's business: it belongs to the recipe.
    """

    title: ClassVar[str]
    description: ClassVar[str]
    linear: ClassVar[bool] = False
    """Its Jacobians never change, so they are multiplied out only once."""
    takes_loss: ClassVar[bool] = False
    """It uses Cauchy's loss if `robust`, which the recipe decides."""
    of_person: ClassVar[bool] = False
    """It says the same in every view of a person, so it counts only once among them."""
    reads_photo: ClassVar[bool] = True
    """False if the brushes cannot change it."""

    def __init__(self, observed: Observations, space: ParameterLayout) -> None:
        self.observed, self.space = observed, space
        self.robust = observed.losses.get(type(self)) == "cauchy"

    def bind(self, scene: Scene) -> bool:
        """Fix visibility, correspondences and IRLS weights. Returns False if the term has none."""
        return False

    @abstractmethod
    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        """The residuals, with their Jacobians if `with_jacobians`."""

    def gradient(self, parameters: Parameters) -> dict[str, Array]:
        """By block, J'r. A term with many rows may find it without forming J."""
        return self.evaluate(parameters, True).gradient()


class Prior(Term):
    reads_photo = False


class PersonPrior(Prior):
    of_person = True
