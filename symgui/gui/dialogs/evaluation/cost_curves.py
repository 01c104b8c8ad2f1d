"""The cost curves of two runs, stage beside stage."""

from collections.abc import Sequence

import numpy as np

from symgui.analysis.curves import cost_curve, find_spans
from symgui.arrays import Array
from symgui.fitting.result import FitResult
from symgui.gui import theme
from symgui.gui.widgets.plots import Curve, Plots, line_pen


class CostCurves(Plots):
    """Each stage gets the same width, so that its curves start together whatever came before."""

    def __init__(self, results: Sequence[FitResult]) -> None:
        super().__init__()
        self._results = results
        self._plot = self.add_plot("left")
        self._borders = Curve(self._plot)
        self.curves = [Curve(self._plot) for _ in results]
        names = [stage.name for stage in max((result.stages for result in results), key=len)]
        edges = np.repeat(np.arange(1, len(names)), 2)
        self._borders.show_points(edges, np.resize([-50, 50], len(edges)), "pairs")
        self._plot.setXRange(0, len(names), padding=0)
        self._plot.getAxis("bottom").setStyle(tickLength=0)
        self._plot.getAxis("bottom").setTicks(
            [[(i + 0.5, f"{i + 1} {name}") for i, name in enumerate(names)]]
        )
        self.setAccessibleName("Cost curves of both runs")
        self.recolour()

    def show_term(self, term: str | None) -> None:
        """None is the total."""
        levels = []
        for result, curve in zip(self._results, self.curves, strict=True):
            rows, costs, joined = cost_curve(result.history, term)
            levels.append(np.log10(costs))
            curve.show_points(self._places(result)[rows.astype(int)], levels[-1], joined)
        if (every := np.concatenate(levels)).size:
            self._plot.setYRange(max(every.min(), every.max() - 5) - 0.05, every.max() + 0.05)

    def recolour(self) -> None:
        super().recolour()
        self._borders.setPen(line_pen(theme.colour("line")))
        for index, curve in enumerate(self.curves):
            curve.setPen(line_pen(theme.series_colour(index), 3.2 - 1.6 * index))

    def _places(self, result: FitResult) -> Array:
        every = [span for other in self._results for span in find_spans(other.history)]
        places = np.zeros(len(result.history))
        for span in find_spans(result.history):
            regions = list({other.region: None for other in every if other.stage == span.stage})
            longest = max(
                len(other.rows) for other in every if (other.stage, other.region) == (span.stage, span.region)
            )
            within = (np.arange(len(span.rows)) + 0.5) / longest
            places[span.rows] = span.stage + (regions.index(span.region) + within) / len(regions)
        return places
