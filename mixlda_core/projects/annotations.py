"""The part of project.json that holds added metadata, the unit, and kept quotations and figures."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from mixlda_core.model.annotations import Annotations, Bins, KeptFigure, MetadataEdits, Quotation
from mixlda_core.projects.validation import require, require_texts
from mixlda_core.support.errors import InputError
from mixlda_core.support.limits import MEGABYTE

#: Well under the size of the largest project.json that is opened.
MOST_MEGABYTES = 35


def within_limit(annotations: Annotations) -> Annotations:
    if len(json.dumps(annotations, default=vars, indent=2)) > MOST_MEGABYTES * MEGABYTE:
        raise InputError(
            f"A project holds {MOST_MEGABYTES} MB of added metadata and kept figures. Remove a column or a figure."
        )
    return annotations


def parse_annotations(data: Mapping[str, Any]) -> Annotations:
    """Raise `ValueError`, or whatever a missing part raises, unless every value is of its kind."""
    given = data["edits"]
    cells, dates = {name: dict(column) for name, column in given["cells"].items()}, dict(given["dates"])
    bins = tuple(
        Bins(each["name"], each["column"], tuple(map(float, each["edges"])), bool(each["whole"]))
        for each in given["bins"]
    )
    quotations = tuple(Quotation(**each) for each in data["quotations"])
    figures = tuple(KeptFigure(**each) for each in data["figures"])
    require(data["unit"] is None or isinstance(data["unit"], str))
    require_texts(value for column in (dates, *cells.values()) for value in column.values())
    np.array(list(dates.values()), "M8[D]")
    for cut in bins:
        require_texts((cut.name, cut.column))
        require(cut.edges and np.isfinite(cut.edges).all() and (np.diff(cut.edges) > 0).all())
    for kept in quotations:
        require_texts((kept.document, kept.words, kept.topic, kept.citation))
        require(all(isinstance(number, int) and number >= 0 for number in (kept.start, kept.language)))
    require_texts(text for figure in figures for text in vars(figure).values())
    return Annotations(data["unit"], MetadataEdits(cells, dates, bins), quotations, figures)
