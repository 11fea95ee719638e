import gzip
import io
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mixlda_core import InputError
from mixlda_core.embeddings.files import read_vector_file

VECTORS = {"ship": [0.5, -1.0, 2.0], "über": [1.5, 0.25, -3.0], "sea": [0.0, 1.0, 8.0]}
TEXT = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in VECTORS.items())
QUICK = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])


def binary(vectors, end=b"\n"):
    rows = (word.encode() + b" " + np.array(row, "<f4").tobytes() + end for word, row in vectors.items())
    return f"{len(vectors)} {len(next(iter(vectors.values())))}\n".encode() + b"".join(rows)


def zipped(*names):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in names:
            archive.writestr(name, TEXT)
    return data.getvalue()


@pytest.fixture
def read(tmp_path):
    def reading(data, wanted=("ship", "über")):
        (tmp_path / "mine.vec").write_bytes(data)
        return read_vector_file(tmp_path / "mine.vec", wanted)

    return reading


def listed(file):
    return {word: row.tolist() for word, row in file.vectors.items()}


FORMS = {
    "GloVe": TEXT.encode(),
    "word2vec": f"3 3\n{TEXT}".encode(),
    "fastText, with trailing spaces": f"3 3\n{TEXT}".replace("\n", " \n").encode(),
    "Windows": f"3 3\n{TEXT}".replace("\n", "\r\n").encode("utf-8-sig"),
    "tabs and empty lines": f"\n{TEXT}".replace(" ", "\t").replace("\n", "\n\n").encode(),
    "capitals and combining accents": TEXT.replace("ü", "u\u0308").upper().encode(),
    "binary": binary(VECTORS),
    "binary without line ends": binary(VECTORS, b""),
    "gzip": gzip.compress(binary(VECTORS), mtime=0),
    "zip from a Mac": zipped("v.txt", "__MACOSX/._v.txt"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_wanted_words(read, form):
    file = read(FORMS[form])
    assert listed(file) == {"ship": VECTORS["ship"], "über": VECTORS["über"]}
    assert (file.rows, file.bad_rows) == (3, 0)


def test_the_exact_spelling_wins_over_another_case(read):
    assert listed(read(b"Ship 1 1\nship 2 2\nSHIP 3 3\n")) == {"ship": [2, 2]}


def test_bad_rows_are_counted(read):
    file = read(b"sea 1 1\ncaf\xe9 1 2\nship nan 2\nsky 0 1\nsun 1 0\n")
    assert (listed(file), file.bad_rows) == ({}, 2)


REFUSED = {
    "is empty": b"\n",
    "Line 1 of mine.vec": b"It was a dark night.\n",
    "followed by 5 numbers": b"2 5\nship 1 2 3\n",
    "fastText model": (793712314).to_bytes(4, "little") + bytes(40),
    "holds 2 files": zipped("a.txt", "b.txt"),
    "cut short": gzip.compress(TEXT.encode())[:-12],
    "the limit is 8,192": b"1 99999999\nship 1 2\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_wrong_file_is_refused_with_its_cause(read, cause):
    with pytest.raises(InputError, match=cause):
        read(REFUSED[cause])


@QUICK
@given(
    st.dictionaries(
        st.text("abcß", min_size=1), st.lists(st.floats(-8, 8, width=32), min_size=4, max_size=4), min_size=1
    )
)
def test_binary_vectors_come_back_whatever_their_bytes(read, vectors):
    assert listed(read(binary(vectors), vectors)) == vectors


@QUICK
@given(st.sampled_from(list(FORMS.values())), st.integers(0, 60), st.binary(max_size=6))
def test_a_damaged_file_gives_sound_vectors_or_a_message(read, data, place, junk):
    with suppress(InputError):
        file = read(data[:place] + junk + data[place + 3 :])
        assert all(row.shape == (file.dimensions,) and np.isfinite(row).all() for row in file.vectors.values())
