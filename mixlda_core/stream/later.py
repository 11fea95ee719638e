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


def _date_column_and_order(collection: Collection) -> tuple[str | None, str | None]:
    """Return the column that the dates came from, and the order of day and month if only one order gives them."""
    dated = [document for document in collection.documents if document.date]
    dated = dated[:: len(dated) // _SAMPLED + 1]
    names = list(dated[0].metadata) if dated else []
    for name in dict.fromkeys([*date_columns(names), *names]):
        orders = [
            order
            for order in (None, *DATE_ORDERS)
            if all(parse_date(each.metadata.get(name, ""), order) == each.date for each in dated)
        ]
        if len(orders) == 3:  # it makes no difference
            return name, None
        if orders:
            return name, next(filter(None, orders), None)
    return None, None


def read_later(
    earlier: Collection, inputs: Sequence[Input], reading: ReadOptions, progress: Progress = silent
) -> Collection:
    """Read more documents for a stream, as `later_reading` says."""
    return read_documents(inputs, later_reading(earlier, inputs, reading), progress)


def later_reading(earlier: Collection, inputs: Sequence[Input], reading: ReadOptions) -> ReadOptions:
    """Return the options for more documents, with the text column, date column and date order as for `earlier`.

    What `reading` sets is kept. The rest is worked out from the earlier documents themselves.
    """
    tables = survey_inputs(inputs, reading).tables
    column, order = _date_column_and_order(earlier)
    if reading.date_column is None and column and any(match_name(column, table.columns) for table in tables):
        reading = replace(reading, date_column=column)
    metadata_names = list(dict.fromkeys(name for document in earlier.documents for name in document.metadata))
    if tables and not reading.text_columns and any(match_name(name, metadata_names) for name in tables[0].text_columns):
        left = [
            name for name in tables[0].columns if name != tables[0].id_column and not match_name(name, metadata_names)
        ]
        if len(left) == 1:
            reading = replace(reading, text_column=left[0])
    return replace(reading, date_order=reading.date_order or order)
