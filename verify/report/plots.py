"""A `Plot` as an image, drawn by Matplotlib."""

import base64
from io import BytesIO
from typing import Any

from verify.document import Plot, Series
from verify.evidence import InputError

MISSING_EXTRA = 'Figures need the `plot` extra: run `pip install matplotlib`, or `pip install ".[plot]"` in a clone.'

# Told apart with the common kinds of colour blindness too.
_COLOURS = ("#0072b2", "#d55e00", "#1c2430", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "eigenproof",
    "text.parse_math": False,  # Labels are text, whatever dollar signs they hold.
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def as_data_uri(plot: Plot) -> str:
    """An SVG for an <img>, where nothing in it can run and its ids cannot clash with another figure's."""
    try:
        from matplotlib import rc_context
        from matplotlib.figure import Figure
    except ImportError:
        raise InputError(MISSING_EXTRA) from None

    with rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(5.2, 4.4 if plot.extent else 3.9), layout="constrained")
        axes = figure.add_subplot(xlabel=plot.x_label, ylabel=plot.y_label)
        for place, series in enumerate(plot.series):
            _draw(axes, series, _COLOURS[place % len(_COLOURS)])
        for axis, is_log, scale in (
            (axes.xaxis, plot.log_x, axes.set_xscale),
            (axes.yaxis, plot.log_y, axes.set_yscale),
        ):
            if is_log:
                scale("log")
                axis.set_major_formatter("{x:g}")
                axis.set_minor_formatter("")
                axis.get_major_locator().set_params(numticks=6)  # type: ignore[call-arg]
        if plot.extent:
            axes.set(xlim=(-plot.extent, plot.extent), ylim=(-plot.extent, plot.extent), aspect="equal")
        axes.grid(color="#e6eaf0", linewidth=0.8)
        axes.set_axisbelow(True)
        if any(series.label for series in plot.series):
            figure.legend(loc="outside upper center", ncols=2, frameon=False)
        image = BytesIO()
        figure.savefig(image, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()


def _draw(axes: Any, series: Series, colour: str) -> None:
    x, y, common = list(series.x), list(series.y), {"color": colour, "label": series.label}
    match series.style:
        case "line" | "dashed":
            axes.plot(x, y, "-" if series.style == "line" else "--", linewidth=1.8, **common)
        case "points":
            axes.plot(x, y, "o", markersize=7 if len(x) < 30 else 3, alpha=0.85, zorder=3, **common)
        case "bars":
            axes.bar(x, y, width=0.85 * (x[1] - x[0] if len(x) > 1 else 1), alpha=0.5, **common)
        case "arrows":
            axes.quiver([0] * len(x), [0] * len(x), x, y, angles="xy", scale_units="xy", scale=1, width=0.009, **common)
        case "segments":
            gap = [float("nan")]
            apart = [[v for i in range(0, len(each), 2) for v in each[i : i + 2] + gap] for each in (x, y)]
            axes.plot(*apart, ":", linewidth=2, **common)
