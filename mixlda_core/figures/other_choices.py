"""One finding under other choices of model: all its estimates in one picture."""

import numpy as np

from mixlda_core.analysis.groups.slopes import Slopes
from mixlda_core.comparison.other_choices import Retests
from mixlda_core.figures.intervals import Marks, interval_chart, titled
from mixlda_core.figures.style import Figure, axis, plain


def under_other_choices(retests: Retests, topic: int) -> Figure:
    """Draw a topic's estimate in the model itself, and under it in each refit. `retests` are of one group or series."""
    found = retests.found
    measure = found.scope.measure
    scale = measure.scale
    table = retests.table([topic])
    is_slope = isinstance(found, Slopes)
    values, low, high = scale.factor * table[["slope" if is_slope else "difference", "low", "high"]].to_numpy().T
    rows = [
        f"{choice[0].upper()}{choice[1:]}: {counterpart or 'no such topic'}"
        for choice, counterpart in zip(table["choice"], table["counterpart"], strict=True)
    ]
    hover = [
        f"{plain(row, 90)}<br>{value:+.2f} {scale.step} ({least:+.2f} to {most:+.2f})"
        for row, value, least, most in zip(rows, values, low, high, strict=True)
    ]
    hues = [measure.hues[topic], *[-1] * len(retests.refits)]
    marks = Marks("", hues, values, low, high, table["agrees"].to_numpy(), hover, np.arange(len(rows)).tolist())
    if isinstance(found, Slopes):
        x = axis(f"Change in {scale.quantity}, in {scale.long_step} a {found.step}")
    else:
        x = axis(f"Difference, in {scale.long_step}: more in {plain(found.names[retests.rows[0]], 30)} →")
    drawing = interval_chart(rows, [marks], x | {"rangemode": "tozero"}, zero=True)
    return titled(drawing, f"{measure.names[topic]}, under other choices", found.scope)
