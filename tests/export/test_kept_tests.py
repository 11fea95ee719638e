"""The methods paragraph and the report carry the tests behind the kept figures."""

from mixlda_core import open_project, save_project
from mixlda_core.analysis.groups.group_query import Query, ask_differences
from mixlda_core.export import captions
from mixlda_core.export.methods import methods_paragraph
from mixlda_core.export.report import report_html
from mixlda_core.model.annotations import KeptFigure
from tests.plays import plays


def test_each_test_is_told_once_and_is_saved_with_its_figure(tmp_path):
    methods = captions.methods(ask_differences(plays(), "genre", Query(where="sex=FEMALE", adjust="date"))[0])
    annotations = plays().annotations
    for name in ("all topics", "one topic"):
        annotations = annotations.with_figure(KeptFigure(name, "A caption.", "<svg/>", "", methods))
    save_project(plays().with_annotations(annotations), tmp_path / "kept.mixlda")
    reopened = open_project(tmp_path / "kept.mixlda")
    said = "by genre in 72 documents (sex is FEMALE), counting 24 works as independent, holding date constant"
    assert methods_paragraph(reopened).count(said) == 1 and said in report_html(reopened).decode()
    assert "We tested" not in methods_paragraph(plays())
