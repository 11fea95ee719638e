"""What the Export page hands out, as LibreOffice Calc reads it."""

import io
import shutil
import subprocess

import pytest
from openpyxl import load_workbook

from mixlda_core.export.files import with_asked_checks
from mixlda_core.export.tables import table_makers
from mixlda_core.model.topics import TopicNote
from mixlda_core.projects.project import write_project
from tests.hostile import hostile_result
from tests.support import with_notes


@pytest.fixture(scope="module")
def result():
    notes = [TopicNote("=1+1", 'Größe; "λόγος",\n水'), TopicNote("@SUM(1;2)", "+1-2")]
    # Checked here, or the app would add its verdicts meanwhile.
    return with_asked_checks(with_notes(hostile_result(), notes), "checks")


@pytest.fixture
def exporting(user, result):
    write_project(result, project := io.BytesIO(), "hostile")
    user.go("Projects")
    user.upload("hostile.mixlda", project.getvalue())
    user.sees("Each card has")
    user.go("Export")
    return user


@pytest.fixture
def in_calc(tmp_path):
    """Has Calc open a file and save what it understood."""
    program = shutil.which("soffice") or pytest.fail("install LibreOffice Calc: soffice is not on the PATH")

    def opened(name, data, *options):
        (path := tmp_path / name).write_bytes(data)
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        saving = ["--convert-to", "xlsx", "--outdir", tmp_path / "saved"]
        subprocess.run([program, profile, "--headless", *options, *saving, path], check=True, timeout=300)
        return load_workbook(tmp_path / "saved" / f"{path.stem}.xlsx")

    return opened


def assert_holds(sheet, table, guard=""):
    """Numbers are numbers, and text is the same text, but for a `guard` before what looks like a formula."""
    assert {cell.value for row in sheet for cell in row if cell.data_type == "f"} <= {"=TRUE()", "=FALSE()"}
    rows = [list(table.columns), *table.astype(object).where(table.notna(), "").to_numpy().tolist()]
    for cells, values in zip(sheet.iter_rows(values_only=True), rows, strict=True):
        for cell, value in zip(cells, values, strict=True):
            if isinstance(value, str):
                assert ("" if cell is None else str(cell)) in (value, guard + value)
            elif not isinstance(value, bool):
                assert cell == pytest.approx(value, rel=1e-6)


def test_the_workbook_has_every_table(exporting, in_calc, result):
    book = in_calc("results.xlsx", exporting.download("Excel workbook"))
    for name, make in table_makers(result).items():
        assert_holds(book[name], make())


@pytest.mark.parametrize(("has_comma", "separator", "locale"), [(False, ",", 1033), (True, ";", 1031)])
def test_csv_opens_in_an_english_and_a_german_calc(exporting, in_calc, result, has_comma, separator, locale):
    if has_comma:
        exporting.page.get_by_text("decimal comma").click()
        exporting.rest()
    reading = f"--infilter=CSV:{ord(separator)},34,76,1,,{locale}"
    for name in ("topics", "document_topics"):
        book = in_calc(f"{name}.csv", exporting.download(f"{name}.csv"), reading)
        assert_holds(book.active, table_makers(result)[name](), "'")
