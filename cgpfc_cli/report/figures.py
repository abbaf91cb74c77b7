"""Charts as SVG or PDF, the same bytes on every run."""

import io
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import LogLocator

from cgpfc_cli.report.document import printable

INK, SOFT, LINE = "#1d2330", "#5b6474", "#e3e2de"
COLOURS = ("#1f6fb5", "#e08a1e", "#1b9e77", "#c8432f", "#8660a8", "#56b4e9", "#7a7f87", "#cc79a7")
WIDTH = 8.6  # inches
MOST_FACETS = 12
_MARKERS = "osD^vPX<>"
_LONGEST_LABEL, _MOST_MARKERS = 40, 15
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "cgpfc",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "text.parse_math": False,  # a gene may be called $x$
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "axes.titley": 1,  # or all ticks would be measured to place it
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "legend.frameon": False,
    "grid.color": LINE,
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"], INK),
    **dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], "#b4b8c0"),
}


class Series(NamedTuple):
    """Values with one colour. NaN draws nothing."""

    label: str
    y: Sequence[float]
    x: Sequence[float] = ()
    errors: Sequence[float] | None = None
    marks: Sequence[str] = ()
    band: tuple[Sequence[float], Sequence[float]] | None = None  # around a curve
    controls: Sequence[float] = ()  # a second x for each point, drawn hollow


@dataclass(frozen=True)
class Drawing:
    """What `draw` puts on a canvas of this size in inches. Nothing is drawn until it is read."""

    draw: Callable[[Canvas], None]
    width: float
    height: float

    @cached_property
    def svg(self) -> str:
        with self._drawn() as canvas, io.StringIO() as text:
            # savefig would draw everything twice.
            FigureCanvasSVG(canvas).print_svg(text, metadata={"Date": None, "Creator": None})
            return text.getvalue()

    @property
    def pdf(self) -> bytes:
        with self._drawn() as canvas, io.BytesIO() as content:
            canvas.savefig(content, format="pdf", metadata={"CreationDate": None})
            return content.getvalue()

    @contextmanager
    def _drawn(self) -> Iterator[Canvas]:
        """In our style, whatever the user's matplotlibrc."""
        with matplotlib.rc_context(), warnings.catch_warnings():
            matplotlib.rcdefaults()
            matplotlib.rcParams.update(_STYLE)
            warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
            canvas = Canvas((self.width, self.height), layout="constrained")
            self.draw(canvas)
            for axes in canvas.axes:
                _spare_measuring(axes)
            yield canvas


def _spare_measuring(axes: Axes) -> None:
    """Matplotlib measures all ticks again to place a label, even an empty one, or a spine."""
    for spine in axes.spines.values():
        spine.set_in_layout(False)
    for axis in (axes.xaxis, axes.yaxis):
        if not axis.get_label_text():
            axis.set_label_coords(0.5, 0.5)


def short(label: str) -> str:
    """A user's name, fit to be drawn."""
    text = printable(label)
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def legend(canvas: Canvas, handles: Sequence[Any], labels: Sequence[str]) -> None:
    """Labels are passed apart, because matplotlib would hide one that starts with _."""
    names = [short(label) for label in labels]
    n_columns = max(1, int(canvas.get_figwidth() * 12 / (max(map(len, names)) + 8)))
    canvas.legend(handles, names, loc="outside upper center", ncols=n_columns)


def bar_chart(categories: Sequence[str], series: Sequence[Series], y_label: str) -> Drawing:
    """One bar for each category and series, with its error bar and a mark above it."""

    def draw(canvas: Canvas) -> None:
        axes, width, handles = canvas.subplots(), 0.76 / len(series), []
        for at, one in enumerate(series):
            x = np.arange(len(categories)) + (at - (len(series) - 1) / 2) * width
            errors = np.nan_to_num(one.errors or np.zeros(len(categories)))
            handles.append(axes.bar(x, one.y, width * 0.92, color=colour(at)))
            axes.errorbar(x, one.y, errors, fmt="none", ecolor=INK, elinewidth=0.9, capsize=2.5)
            for place, top, mark in zip(x, np.add(one.y, errors), one.marks, strict=False):
                text = mark.replace("-", "\N{MINUS SIGN}")
                axes.annotate(
                    text,
                    (place, top),
                    (0, 3),
                    textcoords="offset points",
                    ha="center",
                    weight="bold",
                )
        _name_ticks(axes, categories)
        axes.set(ylabel=y_label, ymargin=0.1)
        axes.grid(axis="y")
        legend(canvas, handles, [one.label for one in series])

    return Drawing(draw, WIDTH, 3.3)


def dot_chart(
    rows: Sequence[str], facets: Mapping[str, Sequence[Series]], x_label: str, zero: bool = False
) -> Drawing:
    """A facet for each title, all with the same rows and series. `y` holds the values.

    With `zero` the values are differences: the facets share a scale, and a line marks 0.
    """
    n_rows, n_columns = _shape(len(facets))
    n_series = max(map(len, facets.values()))

    def draw(canvas: Canvas) -> None:
        grid = _grid(canvas, len(facets), sharex=zero)
        for place, (axes, (title, series)) in enumerate(zip(grid, facets.items(), strict=True)):
            handles = []
            for at, one in enumerate(series):
                y = np.arange(len(rows)) + (at - (n_series - 1) / 2) * 0.6 / n_series
                axes.errorbar(one.y, y, xerr=one.errors, fmt="none", ecolor=colour(at), lw=1)
                handles += axes.plot(one.y, y, **_points(at))
            named = [] if place % n_columns else rows  # ticks take most of the time to draw
            axes.set_yticks(range(len(named)), map(short, named))
            axes.set(title=short(title), ylim=(len(rows) - 0.5, -0.5))
            axes.locator_params("x", nbins=9 - n_columns)
            axes.grid(axis="x")
            if zero:
                axes.axvline(0, color=SOFT, lw=0.8, zorder=1)
        canvas.supxlabel(x_label, fontsize="medium")
        if n_series > 1:
            legend(canvas, handles, [one.label for one in series])

    return Drawing(draw, WIDTH, 0.7 + n_rows * (0.5 + len(rows) * (0.17 + 0.04 * n_series)))


def scatter_chart(
    series: Sequence[Series],
    x_label: str,
    y_label: str,
    diagonal: bool = False,
    log_x: bool = False,
) -> Drawing:
    """With `diagonal`, both axes share a range and a line shows where they are equal."""

    def draw(canvas: Canvas) -> None:
        axes, handles = canvas.subplots(), []
        for at, one in enumerate(series):
            _error_bars(axes, one, at)
            if len(one.controls):
                axes.plot([one.controls, one.x], [one.y, one.y], color=colour(at), lw=0.5)
                axes.plot(one.controls, one.y, markerfacecolor="white", **_points(at))
            handles += axes.plot(one.x, one.y, alpha=0.85, **_points(at))
        if diagonal:
            limits = [*axes.get_xlim(), *axes.get_ylim()]
            span = (min(limits), max(limits))
            axes.plot(span, span, color=SOFT, lw=0.8, ls="--", zorder=1)
            axes.set(xlim=span, ylim=span)
        axes.set(xlabel=x_label, ylabel=y_label)
        _rule(axes, log_x)
        legend(canvas, handles, [one.label for one in series])

    return Drawing(draw, 7.0, 4.6 + len(series) / 16)


def curve_chart(
    facets: Mapping[str, Sequence[Series]],
    x_label: str,
    y_label: str,
    log_x: bool = False,
    ticks: Sequence[str] = (),
) -> Drawing:
    """A facet for each title, all with the same series. `ticks` name the x of 0, 1, 2, ..."""
    n_rows, n_columns = _shape(len(facets))
    n_series = max(map(len, facets.values()))

    def draw(canvas: Canvas) -> None:
        for axes, (title, series) in zip(_grid(canvas, len(facets)), facets.items(), strict=True):
            handles = []
            for at, one in enumerate(series):
                _error_bars(axes, one, at)
                if one.band:
                    axes.fill_between(one.x, *one.band, color=colour(at), alpha=0.15, lw=0)
                style = _points(at, "-" if len(one.x) != 1 else "")
                if len(one.x) > _MOST_MARKERS:
                    style["marker"] = ""
                handles += axes.plot(one.x, one.y, **style)
            axes.set_title(short(title))
            if all(float(x).is_integer() for one in series for x in one.x):
                axes.locator_params("x", integer=True)
            _rule(axes, log_x, n_columns)
            if ticks:
                _name_ticks(axes, ticks, n_columns)
        canvas.supxlabel(short(x_label), fontsize="medium")
        canvas.supylabel(y_label, fontsize="medium")
        legend(canvas, handles, [one.label for one in series])

    return Drawing(draw, WIDTH, max(3.6, 0.8 + 2 * n_rows) + n_series / 16)


def _shape(n_facets: int) -> tuple[int, int]:
    n_columns = 2 if n_facets == 4 else min(n_facets, 3)
    return -(-n_facets // n_columns), n_columns


def _grid(canvas: Canvas, n_facets: int, sharex: bool = False) -> list[Axes]:
    places, grid = canvas.add_gridspec(*_shape(n_facets)), list[Axes]()
    for at in range(n_facets):
        grid.append(canvas.add_subplot(places[at], sharex=grid[0] if sharex and grid else None))
    return grid


def _error_bars(axes: Axes, series: Series, at: int) -> None:
    if series.errors is not None:
        axes.errorbar(series.x, series.y, series.errors, fmt="none", ecolor=colour(at), lw=0.9)


def _rule(axes: Axes, log_x: bool, n_columns: int = 1) -> None:
    axes.grid()
    axes.locator_params(nbins=8 - n_columns)
    if log_x:
        axes.set_xscale("log")
        low, high = axes.get_xlim()
        if high < 100 * low:  # powers of ten alone might leave the axis without a number
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter("{x:,.10g}")
        axes.minorticks_off()


def _name_ticks(axes: Axes, names: Sequence[str], n_columns: int = 1) -> None:
    labels = [short(name) for name in names]
    is_crowded = max(map(len, labels)) * len(labels) * n_columns > 90
    slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if is_crowded else {}
    axes.set_xticks(range(len(labels)), labels, **slant)


def colour(at: int) -> str:
    return COLOURS[at % len(COLOURS)]


def _points(at: int, line: str = "") -> dict[str, Any]:
    marker = _MARKERS[at % len(_MARKERS)]
    return {"color": colour(at), "marker": marker, "markersize": 5, "linestyle": line}
