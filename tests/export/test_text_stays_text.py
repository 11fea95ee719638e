import csv
import json
from dataclasses import replace

import lxml.html
import numpy as np
import openpyxl
import pytest

from mixlda_core import export_result
from mixlda_core.analysis.groups.columns import grouping
from mixlda_core.analysis.groups.differences import Contrast, each_against_rest, groups_of
from mixlda_core.analysis.groups.slopes import fit_slopes
from mixlda_core.analysis.groups.subsets import Scope, Subset
from mixlda_core.analysis.groups.trends import calendar, trends_by
from mixlda_core.analysis.passages.along_work import Stretches
from mixlda_core.analysis.topics.diagnostics import relevant_words
from mixlda_core.analysis.topics.side_by_side import side_by_side
from mixlda_core.analysis.validation.dealing import deal
from mixlda_core.analysis.validation.findings import Disagreement
from mixlda_core.analysis.words.concordance import make_concordance
from mixlda_core.analysis.words.evidence import explain_token
from mixlda_core.figures import cards, evidence, groups, markup, quotations, topics, trends, validation
from mixlda_core.model.annotations import KeptFigure, Quotation
from tests.hostile import PAYLOADS, hostile_result
from tests.support import with_documents


@pytest.fixture(scope="module")
def result():
    return hostile_result()


@pytest.fixture(scope="module")
def folder(result, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    export_result(result, folder, extras=["xlsx", "report", "mallet"])
    return folder


def test_in_csv_and_mallets_files(folder):
    cells = set()
    for path in [*folder.glob("*.csv"), *folder.glob("*.mallet.txt")]:
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells.update(
                cell for row in csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t") for cell in row
            )
    assert {"'=1+1", "<b>x</b>"} <= cells and not [cell for cell in cells if cell.startswith("=")]


def test_in_the_workbook(folder):
    cells = [cell for sheet in openpyxl.load_workbook(folder / "results.xlsx") for row in sheet for cell in row]
    assert set(PAYLOADS) <= {cell.value for cell in cells}
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]


def assert_inert(html):
    tree = lxml.html.fromstring(html)
    assert not tree.xpath("//img | //script | //link | //*[@src] | //b[. = 'x']")
    assert set(tree.xpath("//@href")) <= {f"#{place}" for place in tree.xpath("//@id")}
    assert "<b>x</b>" in tree.text_content()


def test_in_the_report_which_also_fetches_nothing(folder):
    report = (folder / "report.html").read_text(encoding="utf-8")
    assert_inert(report)
    assert "<rect" in report and "url(" not in report and "@import" not in report


def test_in_cards_and_passages(result):
    found = make_concordance(result, "<b>x</b>")
    assert len(found.hits)
    assert_inert(cards.topic_cards(result, pickable=True))
    assert_inert(cards.live_cards([result.top_words()], (), [PAYLOADS] * 2))
    assert_inert(markup.passage_card(result, 0, [0, 1], chosen=1))
    assert_inert(markup.word_card(result, 0, "<b>x</b>"))
    assert_inert(markup.concordance_lines(found.table(), result))
    assert_inert(markup.passage_card(result, 0, [0], hits=found.hits[:1]))
    assert_inert(markup.matched_topics(side_by_side({PAYLOADS[3]: result, "other": result})))


def test_in_a_blind_reading_and_in_speakers_names(result):
    spoken = with_documents(result, lambda _, each: replace(each, speakers=((0, PAYLOADS[3]), (4, PAYLOADS[1]))))
    card = markup.passage_card(spoken, 0, [0])
    assert 'class="speaker"' in card
    assert_inert(card)
    sample = deal(spoken, [0], " ".join(PAYLOADS), 6)
    assert_inert(validation.blind_card(sample, 0))
    assert_inert(validation.disagreement_card(Disagreement(0, sample.items[0], True, 0, 1)))


def test_in_what_was_kept(result):
    assert_inert(
        quotations.quotation_card(result.corpus, Quotation(PAYLOADS[3], 0, "".join(PAYLOADS), 0, *PAYLOADS[1:4:2]))
    )
    card = lxml.html.fromstring(quotations.figure_card(KeptFigure('"><b>', PAYLOADS[3], "<svg><script/></svg>", "")))
    assert [each.tag for each in card.iter()] == ["figure", "img", "figcaption"]
    assert card[0].get("src").startswith("data:image/svg+xml;base64,")


def test_in_charts(result):
    scope, column = Scope.of(result, Subset({PAYLOADS[1]: PAYLOADS})), grouping(result, PAYLOADS[1])
    contrast = Contrast(each_against_rest(scope, groups_of(scope, PAYLOADS[1])), 3)
    figures = [
        topics.map_of_topics(result),
        topics.topic_words(relevant_words(result, 0, 1, 10), 0, result.names[1]),
        topics.commonest_words([(word, 1) for word in PAYLOADS], PAYLOADS[1]),
        evidence.why_this_topic(result, explain_token(result, 1), 1),
        evidence.weight_by_frequency(result, 0),
        trends.over_time(scope, trends_by(scope, calendar(scope, "year"), column), [0, 1], "year"),
        trends.by_group(scope, trends_by(scope, column, column), [0, 1], PAYLOADS[1]),
        trends.heat_map(scope, trends_by(scope, column)[0], [0, 1], PAYLOADS[1]),
        trends.rise_and_fall(fit_slopes(scope, column), [0, 1]),
        groups.ranked_differences(contrast),
        groups.unit_dots(contrast, contrast.by_unit(1), 1),
        groups.within_levels(contrast, contrast.within(column), 1),
        trends.along_work(
            result, Stretches([], result.passage_shares[:2], np.ones(2), PAYLOADS[2:4]), [0, 1], PAYLOADS[3]
        ),
    ]
    for figure in figures:
        text = json.dumps(figure, allow_nan=False)
        assert "&lt;b&gt;x" in text and not any(part in text for part in ("<b>x", "<img", "$x"))
