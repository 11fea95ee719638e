"""Reading a stream's later documents as its first ones were read."""

from collections.abc import Sequence
from dataclasses import replace

from mixlda_core.reading.inputs import read_documents, survey_inputs
from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.reading.metadata.dating import date_columns
from mixlda_core.reading.options import DATE_ORDERS, Input, ReadOptions
from mixlda_core.reading.records import Collection
from mixlda_core.reading.tables.table import match_name
from mixlda_core.support.progress import Progress, silent

_SAMPLED = 300


def _dating(collection: Collection) -> tuple[str | None, str | None]:
    """The column that the dates came from, and the order of day and month if only one order gives them."""
    dated = [document for document in collection.documents if document.date]
    dated = dated[:: len(dated) // _SAMPLED + 1]
    names = list(dated[0].metadata) if dated else []
    for name in dict.fromkeys([*date_columns(names), *names]):
        orders = [
            order
            for order in (None, *DATE_ORDERS)
            if all(parse_date(each.metadata.get(name, ""), order) == each.date for each in dated)
        ]
        if orders:
            return name, next((order for order in orders if order), None) if len(orders) < 3 else None
    return None, None


def read_later(
    earlier: Collection, inputs: Sequence[Input], reading: ReadOptions, progress: Progress = silent
) -> Collection:
    """What `reading` leaves open follows the earlier documents: the text column, the date column and its order.

    These are worked out from the documents, since a project does not record how its files were read.
    """
    tables, (column, order) = survey_inputs(inputs, reading).tables, _dating(earlier)
    if reading.date_column is None and column and any(match_name(column, table.columns) for table in tables):
        reading = replace(reading, date_column=column)
    described = list(dict.fromkeys(name for document in earlier.documents for name in document.metadata))
    if tables and not reading.text_columns and match_name(tables[0].text_column, described):
        left = [name for name in tables[0].columns if name != tables[0].id_column and not match_name(name, described)]
        if len(left) == 1:
            reading = replace(reading, text_column=left[0])
    return read_documents(inputs, replace(reading, date_order=reading.date_order or order), progress)
