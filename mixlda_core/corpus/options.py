"""The user's choices about how texts are cut into passages, and which words are modelled."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from mixlda_core.support.errors import InputError
from mixlda_core.support.validation import Checks, as_tuple

PASSAGE_MODES = ("length", "paragraph")
#: The key in `CorpusOptions.stop_lists` that stands for every language without a list of its own there.
ANY_LANGUAGE = "*"


@dataclass(frozen=True, kw_only=True)
class CorpusOptions:
    """How documents become passages and tokens. `None` means "choose for me".

    Attributes:
        language: A code such as "de", or a name, for all documents; or several, "de,fr", of which each document gets
            one. A paired collection brings its own languages.
        language_column: The metadata column that names each document's language. Blank cells are detected.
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
    language_column: str | None = None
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
        check = Checks(self)
        check.tuples("extra_stop_words", "keep_words")
        check.set("stop_lists", {language: as_tuple(words) for language, words in self.stop_lists.items()})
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
            words = (word for entry in getattr(self, name) for word in self._words(entry))
            check.set(name, tuple(dict.fromkeys(words)))

    def _words(self, entry: str) -> list[str]:
        """Return the words of an entry typed as "said, mr mrs". Two are one phrase where phrases are joined."""
        if self.pretokenized and len(entry.split()) == 1:
            return [entry]
        parts = [part.split() for part in re.split("[,;，、]", entry)]
        words = []
        for part in parts:
            if self.phrases and len(part) == 2:
                words.append(" ".join(part))
            else:
                words += part
        return words
