"""A file with a term, as a user would write it."""

_SOURCE = """
import numpy as np
import symgui

class Level(symgui.Term):
    def evaluate(self, parameters, with_jacobians):
        return symgui.Residuals(parameters.light.angles[1:], {"light_direction": np.array([[0, SLOPE]])})

symgui.register_term("level", Level)
"""


def write_level_term(folder, slope=1.0):
    (path := folder / "level.py").write_text(_SOURCE.replace("SLOPE", str(slope)))
    return path
