"""Groups, subsets and metadata after the fit, as a script and the sentences see them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mixlda_core import InputError, compare_groups
from mixlda_core.analysis.groups import metadata_edits
from mixlda_core.analysis.groups.columns import before_and_after, grouping
from mixlda_core.analysis.groups.differences import Contrast, each_against_rest, groups_of, one_against_another
from mixlda_core.analysis.groups.measures import SHARES
from mixlda_core.analysis.groups.subsets import Scope, parse_subset, project_units
from mixlda_core.export import captions, claims
from mixlda_core.model.annotations import Annotations
from mixlda_core.model.metadata_edits import MetadataEdits
from mixlda_core.reading.options import Upload
from tests.plays import plays
from tests.support import with_documents, with_fitted

COLUMNS = "topic label group against share other_share difference low high p q units"
CAUSES = ["explained_by", "partly_explained_by", "confounded_with"]


def contrast_of(result, by, *where):
    scope = Scope.of(result, parse_subset(result, where))
    return Contrast(each_against_rest(scope, groups_of(scope, by)), 0)


def with_column(name, value):
    return with_documents(plays(), lambda n, each: replace(each, metadata={**each.metadata, name: value(n)}))


def with_change(result, change):
    return result.with_annotations(replace(result.annotations, edits=change.onto(result.annotations.edits)))


def test_the_planted_difference_is_among_women_and_not_among_men():
    women, men = (compare_groups(plays(), "Genre", where={"sex": sex}) for sex in ("female", "MALE"))
    assert list(women) == COLUMNS.split() + CAUSES and len(women) == 8
    top = women.iloc[0]
    assert (top["topic"], top["group"], top["against"], top["units"]) == (1, "Comedy", "rest", 12)
    assert top["q"] < 0.001 and top["low"] > 0.1
    shares = plays().document_shares[:, 0].reshape(12, 2, 3, 2)
    np.testing.assert_allclose([top["share"], top["other_share"]], shares[..., 0].mean(axis=(0, 2)))
    assert men.query("topic == 1")["difference"].abs().max() < top["low"]


def test_the_unit_is_the_work_unless_another_is_chosen():
    def units(result, **more):
        return compare_groups(result, "genre", **more)["units"][0]

    assert [units(plays(), unit=unit) for unit in (None, "Author", "document", "")] == [12, 8, 72, 72]
    assert units(plays().with_annotations(Annotations(unit="author"))) == 8


def test_a_unit_is_one_in_any_letter_case():
    result = with_column("hand", lambda n: ("Ann  Lee", "ann lee", "Bo")[n % 3]).with_annotations(
        Annotations(unit="hand")
    )
    assert project_units(result).names == ("Ann  Lee", "Bo")


@pytest.mark.parametrize(
    "asked, said",
    [
        ({"by": "colour"}, "no column 'colour'. The columns are: .*genre"),
        ({"by": "genre", "unit": "colour"}, "no column 'colour'"),
        ({"by": "genre", "where": "genre=Comedy"}, "only one group, 'Comedy' in the subset"),
        ({"by": "genre", "where": "sex=F"}, "No document has 'F' as its sex. There are: .*FEMALE"),
        ({"by": "genre", "where": "sex"}, "COLUMN=VALUE"),
        ({"by": "genre", "where": "date=1900.."}, "No document .* dated 1900 or later"),
        ({"by": "genre", "where": "date=soon..late"}, "not a date"),
        ({"by": "genre", "cut": [3]}, "holds no numbers"),
        ({"by": " "}, "Name the column"),
    ],
)
def test_a_question_with_no_answer_names_its_cause(asked, said):
    with pytest.raises(InputError, match=said):
        compare_groups(plays(), **asked)


def test_too_few_units_give_a_message_and_never_a_p(caplog):
    table = compare_groups(plays(), "author")
    assert table[["low", "high", "p", "q"]].isna().all(axis=None) and table["difference"].notna().all()
    assert "too few units" in caplog.text
    contrast = contrast_of(plays(), "author")
    for said in (claims.verdict(contrast), claims.topic_claim(contrast, 0)):
        assert "Author 0 has 3 works and the rest has 21" in said and "q " not in said


def test_groups_are_sorted_as_people_would_and_merged_spellings_and_gaps_are_told():
    result = with_column("box", lambda n: ("Box 10", "Box 9", "Box 9", "box  9", "")[n % 5])
    assert grouping(result, "box").labels == ("Box 9", "Box 10")
    caption = captions.differences_caption(contrast_of(result, "box").differences)
    assert "28 documents with no box are left out" in caption and "Box 9 = box 9" in caption
    assert grouping(with_column("n", lambda n: ("1,200", "-3", "2.5")[n % 3]), "n").labels == ("-3", "2.5", "1,200")


def test_subsets_join_values_by_or_and_columns_by_and():
    where = ["author=Author 0", "Author=author 7", "sex=male", "date=1756..1840"]
    scope = Scope.of(plays(), parse_subset(plays(), where))
    assert {plays().corpus.documents[each].date for each in scope.documents} == {"1756", "1760", "1836", "1840"}
    assert scope.extent == (
        "12 documents from 4 works (subset: author is Author 0 or Author 7; sex is MALE; dated 1756 to 1840)"
    )


def test_a_year_stands_for_every_date_in_it():
    result = with_column("date", lambda n: ("1848", "1848-12-03", "3 May 1848", "1849")[n % 4])
    assert parse_subset(result, "date=1848").holds(result).sum() == 108


def test_one_group_against_another_is_those_two_alone():
    result = with_column("hand", lambda n: "ABC"[n // 6 % 3])
    pair = one_against_another(scope := Scope.of(result), groups_of(scope, "hand"), 0, 2).table()
    alone = compare_groups(result, "hand", where={"hand": ["A", "C"]}).head(4)
    pd.testing.assert_frame_equal(pair, alone.assign(against="C"))


@pytest.mark.parametrize("seed", range(12))
def test_the_verdict_agrees_with_its_table(seed):
    sides = np.random.default_rng(seed).random(144) < np.where(np.arange(144) % 12 < 6, 0.5 + seed / 30, 0.4)
    contrast = contrast_of(with_column("side", lambda n: "BA"[int(sides[n])]), "side")
    said, clear = claims.verdict(contrast), contrast.table().query("q < 0.05")
    assert said.startswith(f"{len(clear)} of 4 topics" if len(clear) else "No topic")
    more, _, less = said.partition("has less of")
    for row in contrast.table().itertuples():
        named = f"“{row.topic} · {row.label}” ({SHARES.signed(row.difference)})"
        assert (named in (more if row.difference > 0 else less)) == (row.q < 0.05)


def test_one_odd_work_is_named_with_the_difference_without_it():
    counts = plays().fitted.passage_counts.copy()
    counts[24:30, 3] = 500
    result = with_fitted(plays(), passage_counts=counts)
    others = [f"work=play{play}" for play in range(24) if play != 4]
    name, without = contrast_of(result, "genre").influence(3)
    assert name == "Title 4" and without == pytest.approx(contrast_of(result, "genre", *others).difference.value[3])


def test_a_change_over_time_is_the_difference_of_two_differences():
    contrast = contrast_of(plays(), "genre")
    levels = contrast.within(before_and_after(plays().corpus, 1800))
    early, late = (contrast_of(plays(), "genre", f"date={span}").difference for span in ("..1799", "1800.."))
    np.testing.assert_allclose(levels.difference.low, [early.low, late.low])
    np.testing.assert_allclose(levels.change.value[1], late.value - early.value)
    assert claims.change_claim(contrast, levels, 0).startswith("The difference does not clearly change with date")
    few = claims.change_claim(contrast, contrast.within(before_and_after(plays().corpus, 1836)), 1)
    assert "“1836 or later” has 1 work in Comedy and 2 in Tragedy" in few and "q " not in few
    by_sex = contrast.within(grouping(plays(), "sex"))
    assert claims.change_claim(contrast, by_sex, 0).startswith("The difference clearly changes with sex")


def test_documents_that_share_an_author_are_not_tested_alone_without_a_warning():
    def doubt(unit, by):
        return claims.doubt_about_units(contrast_of(plays().with_annotations(Annotations(unit=unit)), by).scope)

    assert "together by author" in doubt("", "genre")
    assert "together by author" in doubt("work", "century")
    assert "speak of just these authors" in claims.doubt_about_units(contrast_of(plays(), "decade").scope)
    assert not doubt("work", "author") and not doubt("author", "century") and not doubt(None, "century")


@pytest.mark.parametrize(
    "sheet",
    [
        "filename,Stage\n" + "".join(f"Play{n}.xml,{'AB'[n // 12]}\n" for n in range(24)),
        "Stage;Author\n\n" + "".join(f"{'AB'[n // 4]};author {n}\n" for n in range(8)),
        "id\tStage\n" + "".join(f"play{n // 6}#s{n}\t{'AB'[n // 72]}\n" for n in range(144)),
    ],
    ids=["works", "authors", "documents"],
)
def test_a_sheet_may_name_works_authors_or_documents(sheet):
    table = compare_groups(plays(), "stage", metadata=Upload("more.csv", sheet.encode()))
    expected = compare_groups(plays(), "date", cut=[1800])
    assert list(expected["group"].unique()) == ["before 1800", "1800 or later"]
    pd.testing.assert_frame_equal(table.drop(columns="group"), expected.drop(columns="group"))


def test_a_sheet_overrides_a_column_but_no_date_and_tells_what_matched_nothing():
    sheet = Upload("fix.csv", b"work,GENRE,Date\nplay0,Farce,3 May 1901\nplay1,,\nplay99,Farce,1\n")
    change = metadata_edits.sheet_change(plays().corpus.documents, sheet)
    documents = with_change(plays(), change).corpus.documents
    assert [(each.metadata["genre"], each.date) for each in documents[5:7]] == [
        ("Farce", plays().corpus.documents[5].date),
        ("Tragedy", "1756"),
    ]
    assert "other dates for 6 documents" in change.notices[2]
    assert set(metadata_edits.dates_change(documents, "date").edit.dates.values()) == {"1901-05-03"}
    assert "12 of 144" in change.notices[0] and "play99" in change.notices[1]
    with pytest.raises(InputError, match="No row of other"):
        metadata_edits.sheet_change(documents, Upload("other.csv", b"a,b\nx,y\n"))


def test_a_corrected_date_moves_to_its_bin_and_can_be_taken_back():
    documents = plays().corpus.documents
    edits = metadata_edits.with_bins(
        MetadataEdits(), documents, metadata_edits.make_bins(documents, "period", "", width=50)
    )
    binned = plays().with_annotations(Annotations(edits=edits))
    assert grouping(binned, "period").labels == ("1750–1799", "1800–1849")
    corrected = with_change(binned, metadata_edits.cell_change(documents, [0], "Date", "1749"))
    assert grouping(corrected, "period").labels == ("before 1750", "1750–1799", "1800–1849")
    assert corrected.annotations.edits.without(corrected.annotations.edits.made[-1]) == edits
    with pytest.raises(InputError, match="not a clear date"):
        metadata_edits.cell_change(documents, [0], "date", "3/4/1850")
    with pytest.raises(InputError, match="no other column has"):
        metadata_edits.with_bins(edits, documents, metadata_edits.make_bins(documents, "Genre", "", [1800]))
