"""A small topic lists only the words that it has."""

from mixlda_core import Settings, fit
from mixlda_core.export.tables import topics_table
from tests.support import corpus_of


def test_a_topic_of_few_words_is_not_filled_up_with_other_topics_words():
    answers = ["pay salary", "canteen lunch", "parking traffic", "shifts overtime"]
    result = fit(corpus_of(*answers * 20), Settings(topics=4, sweeps=30, dimensions=4, embeddings="english"))
    expected = sorted(sorted(answer.split()) for answer in answers)
    assert sorted(map(sorted, result.key_words())) == expected
    table = topics_table(result)
    for column in ("key_words", "top_words"):
        assert sorted(sorted(cell.split()) for cell in table[column]) == expected
    assert all(label.count(",") == 1 for label in result.labels)
