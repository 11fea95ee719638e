"""Reading blind: the deal, the estimates against a planted truth, agreement, and coded sheets."""

import io
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import openpyxl
import pandas as pd
import pytest

from mixlda_core import InputError, Settings, fit, open_project, revise, save_project
from mixlda_core.analysis.validation.coding_sheets import blank_sheet, read_coded_sheet, with_sheets
from mixlda_core.analysis.validation.dealing import deal, dealing_order, enlarged, model_verdicts
from mixlda_core.analysis.validation.estimates import estimate_accuracy, readers_agreement
from mixlda_core.analysis.validation.findings import Validation
from mixlda_core.export.coding_workbook import coding_workbook
from mixlda_core.export.sheets import csv_bytes, xlsx_bytes
from mixlda_core.model.blind_samples import Code
from mixlda_core.reading.options import Upload
from tests.support import corpus_of, planted, planted_topic, recovered, with_documents, with_fitted

PLAIN = Settings(model="disc", preset="random", topics=4, sweeps=60, seed=1)


@cache
def model():
    return fit(planted(4, 300, 20), PLAIN)


def topic_for(theme):
    return recovered(model()).index(theme)


def is_about(text, theme):
    return np.bincount([planted_topic(word) for word in text.split()]).argmax() == theme


def read(sample, theme, name="Ann"):
    codes = {n: Code.YES if is_about(item.text, theme) else Code.NO for n, item in enumerate(sample.items)}
    return sample.with_codes(name, codes)


def test_a_deal_is_balanced_shuffled_repeatable_and_begins_a_larger_one():
    sample = deal(model(), [0])
    strata = "".join(sample.strata[item.passage] for item in sample.items)
    assert [strata.count(letter) for letter in "HNL"] == [20, 15, 25]
    assert len({strata[start : start + 12] for start in range(0, 60, 12)}) == 5
    assert sample == deal(model(), [0]) == enlarged(model(), deal(model(), [0], size=17), 60)
    assert len({item.passage for item in deal(model(), [0], size=999).items}) == 300


def test_the_right_label_has_a_high_precision_and_a_wrong_one_a_low():
    sample = deal(model(), [topic_for(0)])
    right, wrong = (Validation.of(model(), read(sample, theme)) for theme in (0, 1))
    assert right.accuracy.precision.low > 0.7
    assert wrong.accuracy.precision.high < 0.25
    assert len(wrong.disagreements()) > 20 > 3 > len(right.disagreements())


def test_topics_taken_as_one_are_about_either_theme():
    sample = deal(model(), [topic_for(0), topic_for(1)])
    codes = {n: Code.YES if is_about(i.text, 0) or is_about(i.text, 1) else Code.NO for n, i in enumerate(sample.items)}
    precision, recall, prevalence = Validation.of(model(), sample.with_codes("Ann", codes)).accuracy
    assert min(precision.value, recall.value) > 0.85
    assert prevalence.low < 0.5 < prevalence.high


def test_reading_every_passage_gives_the_true_figures_with_no_doubt():
    truth = np.array([is_about(model().corpus.passage_text(each), 0) for each in range(300)])
    verdicts = model_verdicts(model(), [topic_for(0)])
    accuracy = Validation.of(model(), read(deal(model(), [topic_for(0)], size=300), 0)).accuracy
    expected = [truth[verdicts].mean(), verdicts[truth].mean(), truth.mean()]
    np.testing.assert_allclose(accuracy, np.repeat(expected, 3).reshape(3, 3))


@pytest.mark.parametrize(
    "sizes, rates",
    [((200, 400, 1400), (0.8, 0.15, 0.02)), ((20, 200, 1780), (0.9, 0.02, 0)), ((200, 400, 1400), (0.3, 0.3, 0.3))],
    ids=["a good topic", "a rare theme", "a topic of noise"],
)
def test_intervals_cover_and_prevalence_is_unbiased(sizes, rates):
    strata = np.repeat([0, 1, 2], sizes)
    truth = np.concatenate([np.arange(size) < size * rate for size, rate in zip(sizes, rates, strict=True)])
    actual = np.array([truth[strata == 0].mean(), (strata[truth] == 0).mean(), truth.mean()])
    letters = "".join("HNL"[each] for each in strata)
    deals = (np.array(list(islice(dealing_order(letters, seed), 60))) for seed in range(60))
    found = np.array([estimate_accuracy(strata, strata == 0, each, truth[each] * 1.0) for each in deals])
    assert ((found[:, :, 1] <= actual) & (actual <= found[:, :, 2])).mean(axis=0).min() >= 0.9
    assert found[:, 2, 0].mean() == pytest.approx(actual[2], rel=0.15)
    assert (found[:, 2, 2] - found[:, 2, 1]).mean() < 0.3


def test_agreement_is_krippendorffs_alpha():
    # By hand: 4 of 10 pairs differ, and 6 of the 20 answers are yes. So α = 1 − 19 × 4 / (6 × 14).
    first, second = np.array([[0, 1, 0, 0, 0, 0, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0]])
    assert readers_agreement(first + second, 2 - first - second) == pytest.approx((10, 1 - 76 / 84, 0.6))
    assert readers_agreement(2 * first, 2 - 2 * first).alpha == 1
    assert readers_agreement(first, 1 - first) is None
    guesses = np.random.default_rng(0).binomial(3, 0.1, 3000)
    by_chance = readers_agreement(guesses, 3 - guesses)
    assert abs(by_chance.alpha) < 0.05 and by_chance.raw > 0.8


def test_a_part_read_says_what_it_cannot_tell_and_the_unsure_are_left_out():
    sample = deal(model(), [0])
    high = next(n for n, item in enumerate(sample.items) if sample.strata[item.passage] == "H")
    validation = Validation.of(model(), sample.with_codes("Ann", {high: Code.YES, 59: Code.UNSURE}))
    assert validation.coded == 1
    assert np.isnan(validation.accuracy.prevalence.value)
    assert validation.accuracy.precision.low < 0.1
    assert "Read on" in validation.findings()[-1]
    assert "no reader could tell: 1 passage" in validation.basis()


def test_codes_are_saved_and_outlast_a_rerun_a_merge_and_another_cutting(tmp_path):
    topic = topic_for(0)
    sample = read(deal(model(), [topic], "Zero"), 0)
    save_project(model().with_annotations(model().annotations.with_sample(sample)), tmp_path / "p.mixlda")
    result = open_project(tmp_path / "p.mixlda")
    before = Validation.of(result, sample).accuracy

    stopped = revise(result, stop="en0_0", sweeps=20)
    assert stopped.annotations.blind_samples == (sample,)
    assert [recovered(stopped)[each] for each in Validation.of(stopped, sample).topics] == [0]

    merged = Validation.of(revise(result, merge=(topic + 1, topic_for(1) + 1), sweeps=5), sample)
    assert len(merged.topics) == 1
    assert 0.3 < merged.accuracy.precision.value < 0.7
    assert merged.accuracy.prevalence.value == pytest.approx(before.prevalence.value, abs=0.03)
    assert "An earlier model dealt the sample" in merged.basis()

    recut = Validation.of(
        with_fitted(result, corpus=replace(result.corpus, passage_spans=result.corpus.passage_spans // 2)), sample
    )
    assert recut.accuracy == before
    assert "for the model that dealt the sample" in recut.basis()


@cache
def awkward():
    """Ids that a spreadsheet changes, and texts that look like formulas or that its code page lacks."""
    texts = [f"-{n} l’été; “dit-il”,\n\nżółć {'天下之事 ' * (n % 3) * 20}w{n % 7} x{n}" for n in range(40)]
    result = fit(corpus_of(*texts), replace(PLAIN, topics=2, sweeps=2))
    return with_documents(result, lambda n, each: replace(each, id=f"{n:03}"))


def filled(sample, yes="yes", no="no"):
    return blank_sheet(sample).assign(code=[yes if n % 3 else no for n in range(len(sample.items))])


def as_excel_csv(table):
    return table.assign(id=table["id"].astype(int)).to_csv(sep=";", index=False).encode("cp1252", "replace")


SAVED = {
    "as written": lambda sample: ("a.csv", csv_bytes(filled(sample))),
    "a code page and semicolons": lambda sample: ("a.csv", as_excel_csv(filled(sample, "Oui", " NON"))),
    "a workbook, sorted": lambda sample: ("a.xlsx", xlsx_bytes({"s": filled(sample, 1, 0).sort_values("code")})),
    "true and false": lambda sample: ("a.xlsx", xlsx_bytes({"s": filled(sample, True, False)})),
    "Unicode text": lambda sample: ("a.txt", filled(sample, "Y", "n").to_csv(sep="\t", index=False).encode("utf-16")),
    "a title and a column of notes": lambda sample: (
        "a.csv",
        b"My codes,,,,\n\n"
        + filled(sample).iloc[:, :4].rename(columns=str.upper).assign(note="x").to_csv(index=False).encode(),
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_sheet_is_read_however_it_was_saved(how):
    sample = deal(awkward(), [0], "L’été", 24)
    sheet = read_coded_sheet(Upload(*SAVED[how](sample)))
    (reader,) = with_sheets(sample, [sheet]).readers
    assert reader.codes == (Code.NO, Code.YES, Code.YES) * 8


def test_a_sheet_uploaded_twice_is_one_reader_and_another_of_its_name_is_a_second():
    sample = deal(model(), [0])
    same, other = (read_coded_sheet(Upload("a.csv", csv_bytes(filled(sample, yes)))) for yes in ("yes", "no"))
    sample = with_sheets(with_sheets(sample, [same]), [same, other])
    assert [reader.name for reader in sample.readers] == ["a", "a (2)"]


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda _: filled(deal(model(), [1], "Zero")), "from another sample"),
        (lambda _: filled(deal(model(), [1], "Zero")).drop(columns="sample"), "from another sample"),
        (lambda _: filled(deal(model(), [1], "Zero"))[["item", "id", "code"]], "from another sample"),
        (lambda table: table.assign(theme="War"), "asks about “War”"),
        (lambda table: table.assign(code=""), "no answers"),
        (lambda table: table.assign(code="x"), "Item 1 of a.csv is coded 'x'"),
        (lambda table: table.drop(columns="code"), "needs the columns item and code"),
        (lambda table: pd.concat([table, table.assign(code="no")]), "item 2 twice"),
    ],
)
def test_a_wrong_sheet_is_refused_with_its_cause(spoil, cause):
    sample = deal(model(), [0], "Zero")
    with pytest.raises(InputError, match=cause):
        with_sheets(sample, [read_coded_sheet(Upload("a.csv", csv_bytes(spoil(filled(sample)))))])


def test_the_sheet_shows_nothing_of_the_verdict():
    sheet = pd.read_csv(io.BytesIO(csv_bytes(blank_sheet(deal(model(), [0])))))
    assert list(sheet) == ["item", "id", "text", "code", "theme", "sample"]
    assert sheet[["code", "theme", "sample"]].nunique().tolist() == [0, 1, 1]


def test_the_workbook_shows_whole_passages_as_text_and_is_read_back():
    sample = deal(model(), [0], "Law", 6)
    texts = ["=1+1\nis two", "A line of verse\n" * 40, "<r>a & b\x0c</r>"]
    items = [replace(item, text=text) for item, text in zip(sample.items, texts * 2, strict=True)]
    sample = replace(sample, items=tuple(items))
    workbook = openpyxl.load_workbook(io.BytesIO(coding_workbook(sample)))
    sheet = workbook.active
    assert sheet.column_dimensions["C"].width > 100 and sheet["C2"].alignment.wrap_text
    assert (sheet["C2"].value, sheet["C2"].data_type) == (texts[0], "s")
    assert sheet["C3"].value == " ".join(texts[1].split())
    assert sheet["C4"].value.startswith("<r>a & b")
    for row in range(2, 8):
        sheet[f"D{row}"] = "yes"
    workbook.save(saved := io.BytesIO())
    (reader,) = with_sheets(sample, [read_coded_sheet(Upload("Ann.xlsx", saved.getvalue()))]).readers
    assert list(reader.codes) == [Code.YES] * 6
