"""Load the vectors of a corpus's words from a named source or from files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.automatic import automatic_source, fetch_suited_encoder
from mixlda_core.embeddings.crossing import is_near_english
from mixlda_core.embeddings.encoders import ENCODERS, MULTILINGUAL_ENCODER
from mixlda_core.embeddings.encoding import encode_corpus, first_encoding_seconds
from mixlda_core.embeddings.files import read_vector_file
from mixlda_core.embeddings.pretrained import english_vectors, multilingual_vectors
from mixlda_core.embeddings.records import Encodings, WordVectors, word_keys
from mixlda_core.embeddings.reduction import unit_rows
from mixlda_core.reading.languages import language_name
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, rough_duration, silent

_NOTICEABLE_SECONDS = 5
SOURCE_TITLES = {
    "auto": "Automatic",
    "english": "English (built in)",
    "english-encoder": "English encoder (one download)",
    "corpus": "Learned from my corpus",
    "multilingual": "Multilingual (one download)",
}


def choose_source(corpus: Corpus, source: str, guided: bool = True) -> str:
    """Replace "auto" by the best source for the corpus that needs no further download."""
    return automatic_source(corpus, guided) if source == "auto" else source


def encoding_wait(corpus: Corpus, source: str, guided: bool) -> str:
    """Word the time that the encoder adds to a first fit, to follow a duration; "" if there is none to speak of."""
    encoder = ENCODERS.get(choose_source(corpus, source, guided))
    seconds = first_encoding_seconds(corpus, encoder) if encoder and guided else 0
    return f", and the first time {rough_duration(seconds)} for the encoder" if seconds > _NOTICEABLE_SECONDS else ""


def load_vectors(
    corpus: Corpus, source: str, progress: Progress = silent, *, guided: bool = True, known: Encodings | None = None
) -> WordVectors | None:
    """Load the pretrained vectors of a corpus's words; None if vectors are to be learned from the corpus.

    Args:
        source: A key of `SOURCE_TITLES`, a path, or a path for each language: "en=a.vec,es=b.vec".
            "auto" downloads the encoder that suits the corpus, if it can.
        guided: Whether the run has a guide, for which a source with an encoder also encodes the passages.
        known: Encodings that need not be made again.
    """
    if source == "auto" and guided:
        fetch_suited_encoder(corpus, progress)
    source = choose_source(corpus, source, guided)
    if source == "corpus":
        return None
    if source not in SOURCE_TITLES:
        return vectors_from_files(corpus, _paths_by_language(corpus, source), progress)
    keys = word_keys(corpus)
    words = [word for _, word in keys]
    matrix = multilingual_vectors(words, progress) if source == "multilingual" else english_vectors(words)
    encodings = encode_corpus(corpus, ENCODERS[source], progress, known) if guided and source in ENCODERS else None
    rows = {key: row for row, key in enumerate(keys)}
    return WordVectors(source, rows, matrix, _language_notices(corpus, source), encodings)


def _language_notices(corpus: Corpus, source: str) -> tuple[str, ...]:
    if source == "english" and is_near_english(corpus):
        return ()
    if source != "multilingual" and corpus.languages != ("en",):
        return ("The English vectors know little of other languages: try corpus or multilingual ones.",)
    lacking = [language_name(code) for code in corpus.languages if code not in MULTILINGUAL_ENCODER.languages]
    if not lacking:
        return ()
    untrained = f"The multilingual encoder was not trained on {', '.join(lacking)}"
    if len(lacking) == len(corpus.languages):
        return (f"{untrained}: corpus vectors may serve better.",)
    return (
        f"{untrained}, so those texts were placed by their words alone. That is rough: check that a topic’s words "
        "agree across the languages.",
    )


def _paths_by_language(corpus: Corpus, source: str) -> dict[str, Path]:
    pairs = [part.partition("=") for part in source.split(",")]
    named = {code.strip().lower(): path.strip() for code, _, path in pairs}
    if not all(sign for _, sign, _ in pairs) or Path(source).exists():
        named = dict.fromkeys(corpus.languages, source)
    if set(named) != set(corpus.languages):
        example = ",".join(f"{code}=FILE" for code in corpus.languages)
        raise InputError(f"Give one vector file for each language of the corpus: {example}.")
    paths = {code: Path(path).expanduser() for code, path in named.items()}
    for path in paths.values():
        if not path.is_file():
            raise InputError(f"There is no vector file {path}. Give a file, or one of {', '.join(SOURCE_TITLES)}.")
    return paths


def vectors_from_files(corpus: Corpus, paths: Mapping[str, Path], progress: Progress = silent) -> WordVectors:
    """Read a file for each language code. A phrase that the file lacks gets the mean of its words."""
    keys = word_keys(corpus)
    found: dict[tuple[str, str], np.ndarray] = {}
    notices = []
    sizes = {}
    for path in dict.fromkeys(paths.values()):
        own = [(code, word) for code, word in keys if paths[code] == path]
        wanted = {part for _, word in own for part in (word, *word.split("_"))}
        file = read_vector_file(path, wanted, progress)
        sizes[path.name] = file.dimensions
        found |= {key: vector for key in own if (vector := _word_or_phrase_vector(key[1], file.vectors)) is not None}
        if file.bad_rows:
            notices.append(f"{file.bad_rows:,} of the {file.rows:,} rows of {path.name} could not be read.")
    if len({len(vector) for vector in found.values()}) > 1:
        listed = ", ".join(f"{name} has {size}" for name, size in sizes.items())
        raise InputError(f"The vector files differ in dimensions ({listed}). Give aligned files, such as MUSE's.")
    matrix = np.array(list(found.values()), np.float32).reshape(len(found), -1) if found else np.zeros((0, 1))
    return WordVectors(", ".join(sizes), {key: row for row, key in enumerate(found)}, matrix, tuple(notices))


def _word_or_phrase_vector(word: str, vectors: Mapping[str, np.ndarray]) -> np.ndarray | None:
    if word in vectors:
        return vectors[word]
    parts: Sequence[np.ndarray] = [vectors[part] for part in word.split("_") if part in vectors]
    return unit_rows(np.array(parts)).mean(axis=0) if parts else None
