"""Words that are found without ICU are those that ICU finds."""

from collections import defaultdict
from itertools import count

from hypothesis import given
from hypothesis import strategies as st

from mixlda_core.corpus.words.boundaries import _segment, find_words
from tests.reading.files import SEEDED


@SEEDED
@given(
    st.lists(st.text("aZéßǃɏЖҁ×÷1水,.;:!?'-@", min_size=1, max_size=5), max_size=8), st.sampled_from(["en", "fr", "ru"])
)
def test_plain_chunks_are_cut_as_any_other(chunks, language):
    text = "\n".join(chunks)
    _, spans, _ = find_words(text, language, False, defaultdict(count().__next__))
    assert spans.tolist() == _segment(text, language).tolist()
