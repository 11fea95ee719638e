"""Following topics through a whole work, however it was loaded."""

from functools import cache

import numpy as np
import pytest

from mixlda_core import Settings, fit, load_corpus
from mixlda_core.analysis.passages.along_work import long_works, scene_order, stretches_along
from mixlda_core.reading.options import Upload

SEA = "ship sail anchor wave harbour storm"
FARM = "cow barn plough wheat meadow harvest"
#: Each scene's speakers and words. Ada and Cy never meet, and the sea gives way to the farm after scene 10.
SCENES = [(("ada", "bram") if number % 2 else ("cy",), SEA if number <= 10 else FARM) for number in range(1, 13)]


@cache
def play(unit):
    scenes = []
    for number, (names, words) in enumerate(SCENES, 1):
        speeches = "".join(f'<sp who="#{name}"><p>{words}.</p></sp>' * 2 for name in names)
        scenes.append(f'<div type="scene" n="{number}">{speeches}</div>')
    tei = f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Landfall</title>
    </titleStmt></fileDesc></teiHeader><text><body><div type="act" n="1">{"".join(scenes)}</div></body></text></TEI>"""
    corpus = load_corpus(Upload("p.xml", tei.encode()), tei_unit=unit, language="en", passage_words=12, min_count=1)
    return fit(corpus, Settings(model="disc", preset="random", topics=2, sweeps=40))


@pytest.mark.parametrize("unit", ["speaker", "scene", "work"])
def test_a_topic_gives_way_at_the_same_place_however_the_play_was_loaded(unit):
    result = play(unit)
    whole = long_works(result.corpus, np.arange(len(result.corpus.documents)))[0]
    stretches = stretches_along(result, whole)
    sea = next(topic for topic, words in enumerate(result.top_words(3)) if words[0] in SEA)
    assert stretches.tokens.sum() == result.corpus.token_count
    assert ((stretches.shares[:, sea] > 0.5) == (stretches.middles < 10 / 12)).all()
    assert len(stretches.table(result.corpus)) >= 12
    assert stretches_along(result, whole, 3).tokens.tolist() == [72, 72, 72]


def test_a_play_by_speaker_is_offered_whole_and_runs_scene_by_scene():
    result = play("speaker")
    whole, *parts = long_works(result.corpus, np.arange(3))
    assert (whole.title, len(parts)) == ("Landfall, whole", 3)
    assert stretches_along(result, whole).places == [f"Act 1, scene {number}" for number in range(1, 13)]


def test_scenes_without_numbers_are_ordered_by_who_is_in_them():
    parts = [
        ["Prologue"],
        ["Act 1", "Masque", "Act 2"],
        ["Act 1", "Act 10"],
        ["Act 2", "A last word"],
        ["Act 10", "A last word"],
    ]
    assert scene_order(parts) == ["Prologue", "Act 1", "Masque", "Act 2", "Act 10", "A last word"]
