"""One palette, one escaping helper, and the frame that every figure shares."""

import html
from collections.abc import Iterable
from typing import Any

import numpy as np

Figure = dict[str, Any]

# After Okabe and Ito's and Paul Tol's sets for colour-blind readers, without the shades that vanish on white
# or on black. Colours repeat, so a topic's number always goes with its colour.
PALETTE = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
    "#8877CC", "#999933", "#AA4499", "#44AA99", "#CC6677", "#A6761D",
)  # fmt: skip
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star")
GREY = "#888888"


def colour(number: int) -> str:
    """Return the palette's colour for a number. -1, for the common words, gets a grey that no topic has."""
    return GREY if number < 0 else PALETTE[number % len(PALETTE)]


def faded(number: int, opacity: float) -> str:
    """Return the palette's colour for a number, made partly transparent."""
    red, green, blue = bytes.fromhex(colour(number)[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def plain(text: str, longest: int = 48) -> str:
    """Shorten and escape a user's text for a chart's label. Plotly reads tags, entities, $…$ and %{…} in labels."""
    short = text if len(text) <= longest else f"{text[: longest - 1]}…"
    return html.escape(short, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def numbers(values: Iterable[float] | np.ndarray) -> list[float | None]:
    """Round values for a chart's JSON. A missing or infinite one becomes None, which is a gap in its line."""
    rounded = np.round(np.asarray(values if isinstance(values, np.ndarray) else list(values), float), 5)
    return np.where(np.isfinite(rounded), rounded, np.array(None)).tolist()


def line(name: str, x: Iterable[Any], y: Iterable[float], series: int, hue: int | None = None, **more: Any) -> Figure:
    """Make the `series`th line of a chart, told from the others by dash and marker as well as by colour."""
    shade = colour(series if hue is None else hue)
    places = list(x)
    return {
        "type": "scatter",
        "mode": "markers" if len(places) == 1 else "lines",
        "name": plain(name),
        "x": places,
        "y": numbers(y),
        "line": {"color": shade, "width": 2.2, "dash": DASHES[series % len(DASHES)]},
        "marker": {"color": shade, "size": 8, "symbol": SYMBOLS[series % len(SYMBOLS)]},
        **more,
    }


def axis(title: str = "", **more: Any) -> Figure:
    """Make an axis in the shared style. `more` has further Plotly attributes."""
    return {"title": {"text": title, "standoff": 8}, "automargin": True, "zeroline": False, **more}


def label_axis(labels: Iterable[str], **more: Any) -> Figure:
    """Make an axis whose places 0, 1, … bear labels. These may repeat, or look like numbers."""
    texts = [plain(label, 36) for label in labels]
    return axis(tickvals=list(range(len(texts))), ticktext=texts, showgrid=False, **more)


def figure(title: str, traces: list[Figure], x: Figure, y: Figure, height: int = 300, **layout: Any) -> Figure:
    """Put traces and axes into the frame that every chart shares. `layout` overrides its Plotly attributes."""
    frame = {
        "title": {
            "text": title,
            "x": 0,
            "xref": "container",
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 10, "l": 4},
        },
        "xaxis": x,
        "yaxis": y,
        "height": height,
        "margin": {"l": 10, "r": 14, "t": 40, "b": 10},
        "showlegend": False,
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0},
        "hovermode": "closest",
    }
    return {"data": traces, "layout": frame | layout}


def marker_at(x: float) -> Figure:
    """Make a vertical rule at `x`, as a member of a layout's `shapes`."""
    rule = {"color": GREY, "width": 1.5, "dash": "dot"}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": rule}
