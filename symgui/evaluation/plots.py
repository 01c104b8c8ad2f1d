"""The reports' plots, as SVG."""

from collections.abc import Mapping, Sequence

import numpy as np

from symgui.arrays import Array
from symgui.evaluation.intervals import Estimate
from symgui.evaluation.measures import Measure
from symgui.evaluation.summary import Difference
from symgui.io.export.page import Html, tag

_COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
"""Okabe and Ito's, which survive colour blindness. Lines also differ in their dashes."""
_DASHES = ("2 3", "7 3", "none")
_WIDTH, _LEFT, _RIGHT, _PLOT_HEIGHT, _LABEL_HEIGHT, _LEGEND_ROW = 900, 56, 884, 260, 92, 20


def plot_by_light(title: str, lights: Sequence[str], series: Mapping[str, Sequence[Estimate]]) -> str:
    top = 44 + _LEGEND_ROW * -(-len(series) // 3)
    bottom = top + _PLOT_HEIGHT
    svg = [
        tag("title", title),
        tag("rect", width="100%", height="100%", fill="white"),
        tag("text", title, x=_LEFT, y=22, font_size=15, font_weight="bold"),
    ]
    points = {
        name: np.array([(e.value, *e.interval) for e in estimates]) for name, estimates in series.items()
    }
    ticks = _ticks(np.append(np.concatenate(list(points.values())), 0))
    pitch = (_RIGHT - _LEFT) / len(lights)
    columns = _LEFT + pitch * (np.arange(len(lights)) + 0.5)

    def height_of(values: Array) -> Array:
        return np.interp(values, ticks[[0, -1]], (bottom, top)).round(1)

    for tick, y in zip(ticks, height_of(ticks), strict=True):
        svg.append(tag("line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y, stroke="#ddd"))
        svg.append(tag("text", f"{tick:zg}", x=_LEFT - 8, y=y + 4, text_anchor="end"))
    every = int(np.ceil(15 / pitch))
    for light, x in zip(lights[::every], columns[::every], strict=True):
        place = f"translate({x + 4:.1f} {bottom + 12}) rotate(-55)"
        svg.append(tag("text", light[:16], text_anchor="end", transform=place))

    for index, (name, values) in enumerate(points.items()):
        colour, dashes = _COLOURS[index % len(_COLOURS)], _DASHES[index % len(_DASHES)]
        known = np.isfinite(values[:, 0])
        xs = columns[known] + (index - (len(points) - 1) / 2) * min(5, pitch / (len(points) + 1))
        ys = height_of(values[known])
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys[:, 0], strict=True))
        marks = [tag("polyline", points=path, fill="none", stroke_width=1.8, stroke_dasharray=dashes)]
        for x, (y, low, high) in zip(xs, ys, strict=True):
            marks.append(tag("circle", cx=x, cy=y, r=2.5))
            if np.isfinite(low):
                marks.append(tag("line", x1=x, x2=x, y1=low, y2=high, opacity=0.5))
        x, y = _LEFT + 270 * (index % 3), 42 + _LEGEND_ROW * (index // 3)
        marks.append(tag("line", x1=x, x2=x + 30, y1=y, y2=y, stroke_width=2, stroke_dasharray=dashes))
        svg += [tag("g", *marks, stroke=colour, fill=colour), tag("text", name[:36], x=x + 36, y=y + 4)]
    return _svg(svg, _WIDTH, bottom + _LABEL_HEIGHT)


def paired_plot(measure: Measure, difference: Difference) -> Html:
    """Each photo's difference against the baseline's value, in the page's own colours."""
    left, right, top, bottom = 56, 384, 44, 230
    before, rises = difference.points(measure).T
    across, up = _ticks(before), _ticks(np.concatenate([rises, difference.interval, [0]]))

    def x_of(values: Array) -> Array:
        return np.interp(values, across[[0, -1]], (left, right)).round(1)

    def y_of(values: Array) -> Array:
        return np.interp(values, up[[0, -1]], (bottom, top)).round(1)

    svg = [
        tag("text", measure.title, x=4, y=16, font_weight="bold"),
        tag("text", f"{difference.text(measure.decimals, '+')}: {difference.verdict}", x=4, y=32),
        tag("text", "A", x=(left + right) / 2, y=bottom + 34, text_anchor="middle"),
        tag(
            "text",
            "B minus A",
            text_anchor="middle",
            transform=f"translate(11 {(top + bottom) / 2}) rotate(-90)",
        ),
    ]
    for tick, y in zip(up, y_of(up), strict=True):
        svg.append(tag("line", x1=left, x2=right, y1=y, y2=y, stroke="#888", opacity=0.25 if tick else 1))
        svg.append(tag("text", f"{tick:zg}", x=left - 6, y=y + 4, text_anchor="end"))
    for tick, x in zip(across, x_of(across), strict=True):
        svg.append(tag("text", f"{tick:zg}", x=x, y=bottom + 18, text_anchor="middle"))
    if np.isfinite(difference.interval).all():
        low, high = y_of(np.array(difference.interval))
        band = {"y": high, "height": round(low - high, 1), "fill": _COLOURS[5], "opacity": 0.3}
        svg.append(tag("rect", x=left, width=right - left, **band))
    marks = (
        tag("circle", tag("title", f"{row.case.name}: {measure.text(rise, '+')}"), cx=x, cy=y, r=3)
        for (row, _), rise, x, y in zip(difference.pairs, rises, x_of(before), y_of(rises), strict=True)
    )
    return _svg(
        [tag("g", *svg, fill="currentColor"), tag("g", *marks, fill=_COLOURS[0], opacity=0.8)], 400, 272
    )


def _svg(parts: Sequence[Html], width: int, height: int) -> Html:
    box, font = f"0 0 {width} {height}", {"font_family": "sans-serif", "font_size": 12}
    return tag("svg", *parts, xmlns="http://www.w3.org/2000/svg", role="img", viewBox=box, **font)


def _ticks(values: Array) -> Array:
    """Round numbers that take in all the values."""
    known = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    low, high = known.min(), known.max() + (np.ptp(known) < 1e-9)
    steps = 10 ** np.floor(np.log10((high - low) / 5)) * np.array([1, 2, 5, 10])
    step = steps[np.argmax(steps >= (high - low) / 6)]
    return np.arange(np.floor(low / step), np.ceil(high / step - 1e-9) + 1) * step
