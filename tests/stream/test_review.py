"""Looking back on a stream: notices, tables, ranks, baselines and the sweep."""

from dataclasses import replace

import numpy as np
import pytest

from mixlda_core.analysis.topics.streams import new_words, stream_notices, stream_snapshots, stream_words, word_passages
from mixlda_core.comparison.replays import SWEPT, compare_baselines, sensitivity_sweep, word_ranks
from mixlda_core.support.errors import InputError
from tests.stream.dated import THEMES, letters, player_of


@pytest.fixture(scope="module")
def result():
    return player_of(letters()).run()


def undated(documents):
    return [replace(document, date="") for document in documents]


def test_a_clean_stream_has_no_notice(result):
    assert stream_notices(result) == []


def test_undated_documents_come_last_with_a_notice():
    documents = undated(letters()[:10]) + letters()[10:]
    result = player_of(documents).run()
    [notice] = stream_notices(result)
    assert "Undated documents: 10 of 100, such as letter 1800" in notice
    dates = [snapshot.date for snapshot in stream_snapshots(result)]
    assert (dates[0], *dates[-2:]) == ("1817", "1899", "")
    assert new_words(result)["period"].tolist().count("undated") == 10
    assert stream_notices(player_of(documents, order="file").run()) == []


def test_a_wholly_undated_stream_is_played_in_file_order(result):
    bare = player_of(undated(letters())).run()
    assert stream_notices(bare) == ["All documents are undated, so they are played in file order."]
    assert bare.top_words() == result.top_words()
    assert new_words(bare).set_index("word")["period"]["railway"] == "batch 7"


def test_empty_passages_are_passed_over_with_a_notice(result):
    blanks = [replace(each, id=f"{each.id}b", texts=("and the 1848",)) for each in letters()[20:40]]
    padded = player_of(letters() + blanks).run()
    [notice] = stream_notices(padded)
    assert "empty after cleaning: 20 of 120" in notice
    assert stream_snapshots(padded) == stream_snapshots(result)
    assert np.isnan(padded.document_shares[100:]).all()


def test_batches_that_a_fixed_vocabulary_empties_have_a_notice():
    player = player_of(letters(), vocabulary="dictionary", dictionary=THEMES[2])
    player.step()
    assert player.result().topic_shares.sum() == pytest.approx(1)
    [notice] = stream_notices(player.run())
    assert "Empty batches, with no word of the fixed vocabulary: 6, the first being batch 1." in notice


def test_too_few_batches_have_a_notice():
    assert "this stream has 2" in stream_notices(player_of(letters(), batch_size=64).run())[0]


def test_only_a_stream_can_be_looked_back_on(town):
    with pytest.raises(InputError, match="not a stream"):
        stream_words(town)


def test_stream_words_lists_every_snapshot(result):
    table = stream_words(result)
    assert list(table) == ["batch", "date", "topic", "rank", "word"]
    assert list(table.itertuples(index=False, name=None)) == [
        (snapshot.batch, snapshot.date, topic, rank, word)
        for snapshot in stream_snapshots(result)
        for topic, words in enumerate(snapshot.top_words, 1)
        for rank, word in enumerate(words, 1)
    ]


def test_new_words_lead_to_their_passages():
    result = player_of(letters()[::-1]).run()
    table = new_words(result, "decade")
    assert "ship" not in set(table["word"])
    assert set(table[table["period"] == "1850–1859"]["word"][:8]) == set(THEMES[2])
    row = table.set_index("word").loc["railway"]
    passages = word_passages(result, "Railway")
    assert [result.corpus.documents[passage].date for passage in passages] == list(map(str, range(1850, 1900, 3)))
    assert (row["batch"], row["date"], row["passage"]) == (7, "1850", passages[0])
    assert row["uses"] == sum(document.texts[0].count("railway") for document in letters())
    assert "railway" in stream_snapshots(result)[row["top_batch"] - 1].top_words[row["topic"] - 1]
    with pytest.raises(InputError, match="not by 'day'"):
        new_words(result, "day")


def test_a_stream_of_one_batch_has_no_new_words():
    assert new_words(player_of(letters()[:8]).run()).empty


def test_ranks_agree_with_the_snapshots_and_reach_below_them(result):
    table = word_ranks(result, ["Railway", "qbica"])
    railway, rare = (table[table["word"] == word] for word in ("railway", "qbica"))
    assert railway["rank"].isna().tolist() == [True] * 6 + [False] * 7
    topic = railway["topic"].iloc[0] - 1
    assert railway["rank"].iloc[-1] == stream_snapshots(result)[-1].top_words[topic].index("railway") + 1
    assert rare["rank"].iloc[-1] > 10
    assert set(word_ranks(result, ["railway"], topic=(topic + 1) % 4)["topic"]) == {(topic + 1) % 4 + 1}
    with pytest.raises(InputError, match="'telegraph' is not among"):
        word_ranks(result, ["telegraph"])


def test_baselines_show_what_a_fixed_vocabulary_hides(result):
    shares = []
    table = compare_baselines(result, ["Ship", "barn"], lambda share, phrase: shares.append(share))
    final = table[table["final"]].set_index("vocabulary")
    assert list(final.index) == ["infinite", "first-batch", "dictionary", "hashed"]
    assert shares == sorted(shares) and shares[-1] == 1
    own = table[table["vocabulary"] == "infinite"]
    assert own["npmi"].tolist() == [snapshot.npmi for snapshot in stream_snapshots(result)]
    assert final["missed_share"]["infinite"] == 0 and final["later_top_words"]["infinite"] >= 8
    assert final["later_top_words"]["first-batch"] == 0 and final["vocabulary_size"]["dictionary"] == 2
    # Seventeen railway letters of 21 words, and the own word of each letter after the first eight.
    assert final["missed_share"]["first-batch"] == pytest.approx((17 * 21 + 92) / 2200)
    assert "dictionary" not in set(compare_baselines(result)["vocabulary"])


def test_the_sweep_changes_one_setting_at_a_time(result):
    final = sensitivity_sweep(result).query("final").set_index(["setting", "value"])
    own = final[final["own"]]
    assert own.index.tolist() == [(name, getattr(result.settings, name)) for name in SWEPT]
    assert set(own["npmi"]) == {stream_snapshots(result)[-1].npmi}
    other = stream_snapshots(player_of(letters(), learning_decay=0.9).run())[-1]
    assert final["effective_topics"]["learning_decay", 0.9] == other.effective_topics
    assert other.effective_topics not in set(own["effective_topics"])
