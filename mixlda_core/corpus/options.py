"""The user's choices: how files are read, and which words are modelled."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mixlda_core.errors import InputError
from mixlda_core.validation import Checks

DATE_ORDERS = ("day-first", "month-first")
TEI_UNITS = ("work", "speaker", "act", "scene", "chapter", "poem")
#: The kinds of text that are left out unless they are put back.
PUT_BACK = (
    "stage-directions",
    "headings",
    "speaker-labels",
    "running-heads",
    "boilerplate",
    "quoted-replies",
    "handles",
)
STAGE_DIRECTIONS, HEADINGS, SPEAKER_LABELS, RUNNING_HEADS, BOILERPLATE, QUOTED_REPLIES, HANDLES = PUT_BACK
PASSAGE_MODES = ("length", "paragraph")
#: The key in `CorpusOptions.stop_lists` that stands for every language without a list of its own there.
ANY_LANGUAGE = "*"


@dataclass(frozen=True)
class Upload:
    """A file held in memory. `name` may be a relative path."""

    name: str
    data: bytes = field(repr=False)


#: A file, folder or zip by its path, a file in memory, or "sample:NAME".
Input = str | Path | Upload


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How files become documents. `None` means "choose for me". Column names match in any case and spacing.

    Attributes:
        text_column: The column of a table that holds the text.
        id_column: The column that names each row; "" numbers the rows.
        date_column: The column, of a table or the metadata sheet, that holds the date; "" reads none.
        date_order: "day-first" or "month-first", for dates such as 03/04/1848.
        sheet: The worksheet to read in a workbook.
        encoding: The encoding of every text file.
        file_encodings: The encoding of single files, by their names in the receipt.
        metadata: A table with a row about each document.
        metadata_key: Its column of file names or ids.
        name_fields: Names for the parts of file names between underscores; "" passes over a part.
        paired_columns: A text column for each language: "en", "Spanish", or "original=la" to give the code.
        paired_folders: A folder for each language, named likewise, with matching file names in each.
        tei_unit: What becomes a document of a TEI file: the work, or each speaker, act, scene, chapter or poem.
        put_back: The kinds of text in `PUT_BACK` to keep, such as "stage-directions".
        leave_out: Files, by their names in the receipt, and documents, by their ids.
    """

    text_column: str | None = None
    id_column: str | None = None
    date_column: str | None = None
    date_order: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    file_encodings: Mapping[str, str] = field(default_factory=dict)
    metadata: Input | None = None
    metadata_key: str | None = None
    name_fields: tuple[str, ...] = ()
    paired_columns: tuple[str, ...] = ()
    paired_folders: tuple[str, ...] = ()
    tei_unit: str = "work"
    put_back: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _make_tuples(self, "name_fields", "paired_columns", "paired_folders", "put_back", "leave_out")
        Checks(self).choice("tei_unit", TEI_UNITS)
        if unknown := [kind for kind in self.put_back if kind not in PUT_BACK]:
            raise InputError(f"'{unknown[0]}' cannot be put back. These can: {', '.join(PUT_BACK)}.")
        if self.date_order not in (None, *DATE_ORDERS):
            raise InputError(f"The date order must be day-first or month-first, not '{self.date_order}'.")
        if self.paired_columns and self.paired_folders:
            raise InputError("Pair the languages by columns or by folders, not both.")
        if len(self.paired_columns or self.paired_folders) == 1:
            raise InputError("A paired corpus needs two or more languages, such as en,es.")
        for encoding in filter(None, (self.encoding, *self.file_encodings.values())):
            try:
                "".encode(codecs.lookup(encoding).name)
            except LookupError:
                raise InputError(f"'{encoding}' is not an encoding. Try utf-8 or windows-1252.") from None

    @property
    def text_columns(self) -> list[str]:
        """The columns of text that the user has named."""
        paired = [entry.partition("=")[0].strip() for entry in self.paired_columns]
        return paired or ([self.text_column] if self.text_column else [])

    @property
    def named_columns(self) -> list[str]:
        """Every column that the user has named, which helps to find a table's header."""
        return [*self.text_columns, *filter(None, (self.id_column, self.date_column, self.metadata_key))]


@dataclass(frozen=True, kw_only=True)
class CorpusOptions:
    """How documents become passages and tokens. `None` means "choose for me".

    Attributes:
        language: A code such as "de", or a name. A paired collection brings its own languages.
        stop_lists: Lists that replace the defaults, by language code or "*" for any. One may be empty.
        extra_stop_words: Stopped as well, in every language.
        keep_words: Kept whatever the lists, names and frequency limits say.
        light_words: Add verbs and adverbs that suit any theme (said, get, really) to the default list.
        archaic_words: Add old function words (thou, hath, unto) to the list.
        min_count: Drop words used fewer times.
        min_documents: Drop words found in fewer documents.
        max_passage_share: Drop words found in more than this share of the passages.
        max_vocabulary: Keep only so many of the commonest words of each language.
        passage_mode: "length" cuts at sentence ends; "paragraph" cuts at paragraphs.
        passage_words: The length to aim at, or with paragraphs the least length. 0 keeps documents whole.
        replacements: Spellings to change, word for word, such as {"Theil": "Teil"}.
        repair: Mend line-end hyphens, long s, ligatures and superscript e.
        lemmas: Reduce words to their dictionary forms.
        phrases: Join pairs of words that keep together, as in united_states.
        drop_names: Drop the names of characters and places. Chosen for book-length works.
        pretokenized: Split at white space and clean nothing. Frequency limits and extra stop words apply.
        thin_own_words: Have models pass over a work's excess uses of its own words. Chosen by the `themes` preset.
        unit: The metadata column whose values say which documents are one work; "" makes each document a work.
    """

    language: str | None = None
    stop_lists: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    extra_stop_words: tuple[str, ...] = ()
    keep_words: tuple[str, ...] = ()
    light_words: bool = True
    archaic_words: bool = False
    min_count: int | None = None
    min_documents: int = 1
    max_passage_share: float = 1.0
    max_vocabulary: int | None = None
    passage_mode: str = "length"
    passage_words: int | None = None
    replacements: Mapping[str, str] = field(default_factory=dict)
    repair: bool = True
    lemmas: bool = False
    phrases: bool = False
    drop_names: bool | None = None
    pretokenized: bool = False
    thin_own_words: bool | None = None
    unit: str | None = None

    def __post_init__(self) -> None:
        _make_tuples(self, "extra_stop_words", "keep_words")
        check = Checks(self)
        check.set("stop_lists", {language: _as_tuple(words) for language, words in self.stop_lists.items()})
        for name in ("min_count", "min_documents", "max_vocabulary"):
            check.number(name, 1)
        check.number("passage_words", 0)
        check.number("max_passage_share", 0.0, 1.0)
        if not self.max_passage_share:
            raise InputError("The largest share of passages must be above 0 and at most 1.")
        check.choice("passage_mode", PASSAGE_MODES)
        check.switches("light_words", "archaic_words", "repair", "lemmas", "phrases", "drop_names", "pretokenized")
        check.switches("thin_own_words")
        for name in ("extra_stop_words", "keep_words"):
            check.set(name, tuple(dict.fromkeys(word for entry in getattr(self, name) for word in self._words(entry))))

    def _words(self, entry: str) -> list[str]:
        """The words of an entry typed as "said, mr mrs". Two are one phrase where phrases are joined."""
        if self.pretokenized and len(entry.split()) == 1:
            return [entry]
        parts = [part.split() for part in re.split("[,;，、]", entry)]
        return [word for part in parts for word in ([" ".join(part)] if self.phrases and len(part) == 2 else part)]


def _as_tuple(values: str | tuple[str, ...]) -> tuple[str, ...]:
    """Take "en,es" for ("en", "es"), since a string would otherwise be read letter by letter."""
    if isinstance(values, str):
        return tuple(part.strip() for part in values.split(",")) if values.strip() else ()
    return tuple(values)


def _make_tuples(options: ReadOptions | CorpusOptions, *names: str) -> None:
    for name in names:
        object.__setattr__(options, name, _as_tuple(getattr(options, name)))
