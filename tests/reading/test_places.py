"""Places to cite: pages of PDFs, chapters of EPUBs, and how they move with their words."""

from hypothesis import given
from hypothesis import strategies as st

from mixlda_core.reading.cleanup.removal import remove_marked
from mixlda_core.reading.work import Work
from tests.reading.files import SEEDED, epub, notices, pdf, read, tei, texts, words


def places_of(name, content, *found):
    (document,) = read({name: content}).documents
    return [document.place_at(document.texts[0].index(word)) for word in found]


def test_a_pdf_is_cited_by_page():
    assert places_of("a.pdf", pdf("ship", "", "sea\nfarm"), "ship", "sea", "farm") == ["p. 1", "p. 3", "p. 3"]
    assert places_of("a.txt", "ship", "ship") == [""]


def test_running_heads_are_left_out_quoted_and_can_be_put_back():
    bodies = ["ship har-", "vest", "farm", "mill", "barn", "wool"]
    heads = ["Tides Quarterly 12", "Ann Lee"] * 3
    paper = pdf(*(f"{head}\n{body}\n- {n} -" for n, (head, body) in enumerate(zip(heads, bodies, strict=True), 9)))
    collection = read({"a.pdf": paper})
    assert words(texts(collection)["a"]) == ["ship", "harvest", "farm", "mill", "barn", "wool"]
    assert "“Tides Quarterly 12”" in notices(collection)
    assert texts(read({"a.pdf": paper}, put_back="running-heads"))["a"].count("Ann Lee") == 3


def test_an_epub_is_cited_by_its_contents_or_its_headings():
    chapters = {
        "a": "<h2>Rain</h2><p>ship</p><h2 id='x'>Snow</h2><p>sea",
        "b": "<p>farm <a epub:type='pagebreak' title='9'></a>mill",
    }
    found = ("ship", "sea", "farm", "mill")
    assert places_of("a.epub", epub(chapters), *found) == ["Rain", "Snow", "Section 2", "Section 2, p. 9"]
    listed = epub(chapters, contents="<a href='a'>One</a><a href='a#x'>Two</a>")
    assert places_of("a.epub", listed, *found) == ["One", "Two", "Two", "Two, p. 9"]


@SEEDED
@given(
    st.lists(
        st.sampled_from(["", " ", "\n  ", "<lb/>", "</p><p>", "<note>a</note>", "-", "<lb break='no'/>"]), max_size=9
    )
)
def test_a_page_begins_at_its_first_word(gaps):
    body = "".join(f"{gap}<pb n='{number}'/>{gap}w{number}" for number, gap in enumerate(gaps))
    found = [f"w{number}" for number in range(len(gaps))]
    assert places_of("a.xml", tei(f"<p>{body}</p>"), *found) == [f"p. {word[1:]}" for word in found]


@SEEDED
@given(st.lists(st.integers(0, 20), min_size=4, max_size=4).map(sorted))
def test_places_move_with_their_words_when_text_is_cut(cuts):
    text = "a b c d e f g h i j "
    work = Work(text, "", places=tuple((text.index(word), word) for word in text.split()))
    cut = remove_marked(work.marked([tuple(cuts[:2]), tuple(cuts[2:])], "notes"))
    assert all(dict(cut.places)[cut.text.index(word)] == word for word in cut.text.replace(" ", ""))
