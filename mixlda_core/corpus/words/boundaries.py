"""Where the words of a text begin and end, and what lies between them.

Text is split at white space, which is fast. ICU then finds the words inside each distinct chunk once,
and array operations spread its answers over every use of the chunk.
"""

import re
from collections import defaultdict
from enum import IntEnum
from functools import cache
from itertools import count

import numpy as np
from icu4py.breakers import WordBreaker

from mixlda_core.corpus.words.repair import UNSPACED
from mixlda_core.corpus.words.spelling import APOSTROPHES, SOFT_HYPHEN


class Gap(IntEnum):
    """The strongest break between a word and the one before."""

    SPACE = 0
    PUNCTUATION = 1
    SENTENCE = 2
    LINE = 3  # a sentence that ends its line
    PARAGRAPH = 4


#: Chinese and Japanese go on after an address without a space.
ADDRESS = re.compile(
    r"(?:https?://|ftp://|www\.)[^\s\u3000-\u9fff\uff00-\uffef]+|(?a:\w[\w.+!%-]{0,80}@\w[\w.-]*\w)"
    r"|(?a:(?:[a-z0-9-]{1,40}\.){1,4}(?:com|org|net|gov|ly|co|be|me|gl)/[\w/?=&%#.-]*\w)",
    re.IGNORECASE,
)

_OTHER, _BLANK, _NEWLINE, _STOP = range(4)
_SENTENCE_ENDS = ".!?…。！？؟۔।॥։።\u037e"
#: Ranges of Latin and Cyrillic letters, between which no word ever ends.
_PLAIN_LETTERS = (("A", "Z"), ("a", "z"), ("À", "Ö"), ("Ø", "ö"), ("ø", "ɏ"), ("Ѐ", "ҁ"))
_CLOSING_SIGNS = ",.;:!?"
_ADDRESS_AT_START = re.compile(rf"(?<![\w.+!%-])(?:{ADDRESS.pattern})", re.IGNORECASE)
#: ICU keeps these inside words. A dot stays only between single letters, as in U.S.A.
_JOINERS = re.compile(r"[_:\x00\ud800-\udfff]|\.(?:(?<=[^\W\d]{2}\.)|(?=[^\W\d]{2}))")
#: The Text Creation Partnership writes a bullet for each letter that cannot be read.
_ILLEGIBLE = re.compile("•(?<=[A-Za-zſ]•)•{0,9}+(?=[a-zſ])")
#: Left behind in text that was scraped from the web.
_ENTITY = re.compile("&(?:amp|lt|gt|quot|nbsp|[mn]dash|hellip);")
_APOSTROPHE = re.compile(f"[{APOSTROPHES}]")
_ELISION = re.compile(r"\b(l|d|qu)'", re.IGNORECASE)
_FRENCH_ELISION = re.compile(r"\b([cdjlmnst]|(?:jus|lors|puis|quoi|pres|quel)?qu)'", re.IGNORECASE)
_LANGUAGE_ELISIONS = {"fr": _FRENCH_ELISION, "ca": _FRENCH_ELISION, "it": re.compile(r"(\w)'")}
_RUSSIAN_PARTICLE = re.compile(r"-(?:нибудь|либо|то|ка|таки|де|с)\b|\bко[ей]-", re.IGNORECASE)
#: Latin words in which -que is not "and".
_OWN_QUE = re.compile(
    r"(?:at|ne|nam|ita|abs|deni|undi|ubi|uti|quin|quando|utrim|utrin|(?:ad|per)?ae|ini|obli|anti|longin|propin"
    r"|(?:ab|ad|quo|huc|us)?us|(?:qu|ub|ut|cu|und)\w*c[ou][mn]|(?:re|de|dere)?lin|(?:con|de|ex|re|in)?(?:tor|co)|uter|utr[aeiou]\w{0,3}"
    r"|pler[aiou]\w{0,3}|(?:un\w{1,3})?(?:qu(?:is?|ae?|o|id|od|[ae]m|[ao]s|[ao]rum|ibus)|cu[ij](?:us)?))que",
    re.IGNORECASE,
)
_WRAPPED = re.compile(f"{SOFT_HYPHEN}(?<=[{UNSPACED}].){SOFT_HYPHEN}*")
_HAS_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


@cache
def _character_classes() -> np.ndarray:
    classes = np.zeros(0x110000, np.uint8)
    classes[[code for code in range(0x3001) if chr(code).isspace()]] = _BLANK
    classes[[0x0A, 0x0C, 0x85, 0x2028, 0x2029]] = _NEWLINE
    classes[[ord(sign) for sign in _SENTENCE_ENDS]] = _STOP
    return classes


def find_words(
    text: str, language: str, pretokenized: bool, spellings: defaultdict[str, int]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Split a text into n words: their numbers in `spellings`, (n, 2) starts and ends, and the `Gap` before each.

    `spellings` gives a new number to each spelling that it has not seen.
    """
    classes = _character_classes()[np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)]
    blank = (classes == _BLANK) | (classes == _NEWLINE)
    chunk_spans = np.flatnonzero(np.diff(blank, prepend=True, append=True)).astype(np.int32).reshape(-1, 2)
    chunks = spellings if pretokenized else defaultdict(count().__next__)
    uses = np.fromiter(map(chunks.__getitem__, text.split()), np.int32, len(chunk_spans))
    if pretokenized:
        return uses, chunk_spans, np.zeros(len(uses), np.uint8)

    listing = "\n".join(chunks)
    chunk_starts = np.append(0, np.cumsum(np.fromiter(map(len, chunks), np.int64, len(chunks)) + 1))
    listed_spans = _words_in_chunks(listing, chunk_starts, language)
    if language == "la":
        listed_spans = _split_que(listing, listed_spans)
    starts, ends = listed_spans.T.tolist()
    listed_words = np.array([spellings[listing[start:end]] for start, end in zip(starts, ends, strict=True)], np.int32)
    first_words = np.searchsorted(listed_spans[:, 0], chunk_starts)

    word_counts = np.diff(first_words)[uses]
    listed = np.repeat(first_words[uses] - (np.cumsum(word_counts) - word_counts), word_counts)
    listed += np.arange(len(listed))
    shifts = np.repeat(chunk_spans[:, 0] - chunk_starts[uses], word_counts)
    spans = (listed_spans[listed] + shifts[:, None]).astype(np.int32)
    return listed_words[listed], spans, _gaps(classes, spans)


def _words_in_chunks(listing: str, chunk_starts: np.ndarray, language: str) -> np.ndarray:
    """Return the (n, 2) spans of the words in chunks listed one a line.

    Most chunks are plain letters, perhaps with a comma or the like at the end. Those are one word, and need no ICU.
    """
    if not listing:
        return np.empty((0, 2), np.int64)
    codes = np.frombuffer(f"{listing}\n".encode("utf-32-le", "surrogatepass"), np.uint32)
    is_letter = np.logical_or.reduce([(codes >= ord(first)) & (codes <= ord(last)) for first, last in _PLAIN_LETTERS])
    starts = chunk_starts[:-1]
    line_ends = chunk_starts[1:] - 1
    ends = line_ends - np.isin(codes[line_ends - 1], list(map(ord, _CLOSING_SIGNS)))
    is_plain = (ends > starts) & (np.add.reduceat(is_letter, starts, dtype=np.int64) == ends - starts)
    places = np.flatnonzero(np.repeat(~is_plain, np.diff(chunk_starts)))
    others = _segment(codes[places].tobytes().decode("utf-32-le", "surrogatepass"), language)
    spans = np.concatenate([np.column_stack([starts, ends])[is_plain], places[others]])
    return spans[np.argsort(spans[:, 0], kind="stable")]


def _segment(listing: str, language: str) -> np.ndarray:
    """Return the (n, 2) spans of the words, numbers and addresses in chunks listed one a line."""
    masked = _ADDRESS_AT_START.sub(lambda match: "x" * len(match[0]), listing)
    masked = _ENTITY.sub(lambda match: "\n" * len(match[0]), masked)
    masked = _ILLEGIBLE.sub(lambda match: "x" * len(match[0]), masked)
    masked = _APOSTROPHE.sub("'", _JOINERS.sub("\n", masked))
    masked = _LANGUAGE_ELISIONS.get(language, _ELISION).sub("\\1\n", masked)
    if language == "ru":
        masked = _RUSSIAN_PARTICLE.sub(lambda match: "\n" * len(match[0]), masked)
    # ICU's dictionaries do not look past a repaired line end, so it is taken out and counted in again.
    wraps = np.array([place for match in _WRAPPED.finditer(masked) for place in range(*match.span())], np.int64)
    masked = _WRAPPED.sub("", masked) if len(wraps) else masked
    # ICU's own offsets count UTF-16 units; the lengths of its pieces count characters.
    pieces = list(WordBreaker(masked, "en"))
    lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
    is_word = np.fromiter(map(_HAS_LETTER_OR_DIGIT.search, pieces), bool, len(pieces))
    ends = np.cumsum(lengths)
    spans = np.column_stack([ends - lengths, ends])[is_word]
    places = wraps - np.arange(len(wraps))
    return spans + np.searchsorted(places, spans - [0, 1], "right")


def _split_que(listing: str, spans: np.ndarray) -> np.ndarray:
    split = []
    for start, end in spans.tolist():
        word = listing[start:end].lower()
        is_joined = len(word) > 4 and word.endswith("que") and not _OWN_QUE.fullmatch(word.replace(SOFT_HYPHEN, ""))
        if is_joined:
            split += [(start, end - 3), (end - 3, end)]
        else:
            split.append((start, end))
    return np.array(split, np.int64).reshape(-1, 2)


def _gaps(classes: np.ndarray, spans: np.ndarray) -> np.ndarray:
    gap_starts = np.append(0, spans[:, 1])[:-1]
    lengths = spans[:, 0] - gap_starts
    gap = np.repeat(np.arange(len(spans), dtype=np.int32), lengths)
    shifts = gap_starts - (np.cumsum(lengths) - lengths)
    between = classes[shifts[gap] + np.arange(len(gap))]

    def in_gaps(character_class: int) -> np.ndarray:
        return np.bincount(gap[between == character_class], minlength=len(spans))

    newlines = in_gaps(_NEWLINE)
    stops = in_gaps(_STOP) > 0
    return np.select(
        [newlines > 1, stops & (newlines > 0), stops, in_gaps(_OTHER) > 0],
        [Gap.PARAGRAPH, Gap.LINE, Gap.SENTENCE, Gap.PUNCTUATION],
        Gap.SPACE,
    ).astype(np.uint8)
