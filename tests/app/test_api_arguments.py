"""Arguments as scripts really pass them are accepted, or refused with an `InputError`."""

import json

import numpy as np
import pytest

from mixlda_core import InputError, Settings, export_result, fit, infer, load_corpus, open_project, resume
from mixlda_core.reading.options import Upload


def test_numpy_numbers_are_taken_and_exported(tmp_path):
    corpus = load_corpus("sample:teaching", min_count=np.int64(2), passage_words=np.int32(50), lemmas=np.False_)
    numbers = {"topics": np.int64(3), "sweeps": np.int32(4), "seed": np.uint8(7), "dimensions": np.int16(4)}
    result = resume(fit(corpus, Settings(**numbers, word_prior=np.float32(0.5))), np.int64(2))
    export_result(result, tmp_path)
    record = json.loads((tmp_path / "run.json").read_text(encoding="utf-8"))
    assert (record["seed"], record["sweeps"], record["settings"]["word_prior"]) == (7, 6, 0.5)
    assert open_project(tmp_path / "project.mixlda").corpus.options.min_count == 2


def test_a_switch_in_words_means_what_it_says():
    assert [Settings(bounded_degrees=word).bounded_degrees for word in ("no", "False", "yes")] == [False, False, True]
    assert load_corpus("sample:teaching", phrases="no").options.phrases is False
    with pytest.raises(InputError, match="bounded degrees"):
        Settings(bounded_degrees="perhaps")


def test_infer_takes_the_models_own_language_and_refuses_other_cleaning(town):
    new = Upload("new.txt", b"The judge and the jury heard the witness.")
    assert infer(town, new, language="English").equals(infer(town, new))
    for name, value in {"language": "de", "lemmas": True, "colour": "red"}.items():
        with pytest.raises(InputError, match=name):
            infer(town, new, **{name: value})
