"""A head as it stands on stage."""

from dataclasses import dataclass

from symgui.arrays import Array
from symgui.presentation.looks import Bust, InTheRoom
from symgui.render.hair import Hair
from symgui.render.parameters import Parameters
from symgui.render.surface import Look


@dataclass(frozen=True, eq=False)
class Figure:
    """It may be as it was fitted, or posed, lit and morphed."""

    parameters: Parameters
    texture: Array
    hair: Hair | None = None

    @property
    def look(self) -> Look:
        return Bust(InTheRoom(self.texture))
