"""Write a coding sheet as a workbook in which the passages can be read as it opens."""

import io
import textwrap

from mixlda_core.analysis.validation.coding_sheets import blank_sheet
from mixlda_core.model.blind_samples import BlindSample

#: In characters. The text and its code fit a laptop's screen together.
_WIDTHS = {"item": 6, "id": 14, "text": 115, "code": 10, "theme": 20, "sample": 12}
#: Excel makes no row taller than 409 points, which is so many lines.
_MOST_LINES = 27


def _fitted_to_a_row(text: str) -> str:
    """Keep a passage's lines if a row can show them all, and else run them on."""
    lines = sum(len(textwrap.wrap(line, _WIDTHS["text"])) or 1 for line in text.splitlines())
    return text if lines <= _MOST_LINES else " ".join(text.split())


def coding_workbook(sample: BlindSample) -> bytes:
    """Write a sample's blank sheet with a wide column of wrapped text."""
    from xlsxwriter import Workbook

    table = blank_sheet(sample)
    table["text"] = table["text"].map(_fitted_to_a_row)
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        wrapped = workbook.add_format({"text_wrap": True, "valign": "top"})
        sheet = workbook.add_worksheet("coding_sheet")
        sheet.freeze_panes(1, 0)
        for column, heading in enumerate(table.columns):
            sheet.set_column(column, column, _WIDTHS[heading], wrapped)
            sheet.write_string(0, column, heading, bold)
            for row, value in enumerate(table[heading].tolist(), 1):
                if isinstance(value, int):
                    sheet.write_number(row, column, value, wrapped)
                elif value:
                    sheet.write_string(row, column, value, wrapped)
    return file.getvalue()
