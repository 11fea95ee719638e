"""Decide what becomes of each spelling: the word that stands for it, or the reason that it is dropped."""

import re
from collections.abc import Iterable

from mixlda_core.corpus.options import CorpusOptions
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.words.acronyms import is_acronym
from mixlda_core.corpus.words.boundaries import ADDRESS
from mixlda_core.corpus.words.lemmas import look_up_lemma
from mixlda_core.corpus.words.spelling import normalise, without_vowel_signs
from mixlda_core.corpus.words.stop_lists import listed_stop_words, own_list
from mixlda_core.corpus.words.tokens import Tokens
from mixlda_core.corpus.words.wildcards import has_wildcard, wildcard_matches

NUMBER = "number"
LETTER = "single letter"
NOT_A_WORD = "not a word"
WEB_ADDRESS = "web or e-mail address"
STOP_WORD = "stop word"
NAME = "name"
RARE = "too rare"
COMMON = "too common"

LONGEST_WORD = 80
#: Ends an entry of a stop list that spares the German noun of the same spelling.
UNLESS_NOUN = "~"
_HYPHEN = re.compile("[-‐‑–]")
_LETTER = re.compile(r"[^\W\d_]")


class Cleaner:
    """The word-by-word rules for one language. Lists are normalised as the text is.

    `tokens` caches dictionary forms from one cleaner to the next, and says how the text spells its words.
    `stop_list` stands in for the list that the options would give today.
    """

    def __init__(
        self,
        language: str,
        options: CorpusOptions,
        tokens: Tokens | None = None,
        stop_list: Iterable[str] | None = None,
    ) -> None:
        self.language = language
        self.options = options
        self._lemmas = tokens.lemmas if tokens else {}
        self._usual = tokens.usual_spellings if tokens else {}
        self._replacements = {self.spell(old): self.spell(new) for old, new in options.replacements.items()}
        self.keep_words = self._spell_all(options.keep_words)
        self.stop_list = listed_stop_words(language, options) if stop_list is None else tuple(stop_list)
        kept = self.keep_words | {word + UNLESS_NOUN for word in self.keep_words}
        # A list that is written in capitals means the words too.
        entries = [*self.stop_list, *(word.lower() for word in self.stop_list if is_acronym(word, language))]
        self.stop_words = self._spell_all([*entries, *options.extra_stop_words]) - kept
        typed = [] if options.pretokenized else [*(own_list(language, options) or ()), *options.extra_stop_words]
        self._patterns = sorted(filter(has_wildcard, self._spell_all(typed)))
        parted = (tuple(filter(None, _HYPHEN.split(word))) for word in self._spell_all(typed))
        self.hyphenated_stop_words = sorted(parts for parts in parted if len(parts) > 1)

    @classmethod
    def of(cls, corpus: Corpus, language: int = 0, tokens: Tokens | None = None) -> "Cleaner":
        """Return the rules by which one of a corpus's languages was cleaned."""
        return cls(corpus.languages[language], corpus.options, tokens, corpus.stop_lists[language])

    def spell(self, written: str) -> str:
        """Normalise a word that the user typed."""
        if self.options.pretokenized:
            return written.strip()
        return normalise(written, self.language, self.options.repair)

    def judge(self, normalised: str, noun: bool = False) -> tuple[str, str]:
        """Return the word that stands for a normalised spelling, and why it is dropped ("" if it is not).

        A German `noun` has a dictionary form of its own, and is spared by entries such as "macht~".
        """
        if self.options.pretokenized:
            return normalised, STOP_WORD if normalised in self.stop_words else ""
        replaced = self._replacements.get(normalised, normalised)
        if replaced in self.keep_words:
            return replaced, ""
        if reason := _not_a_word(replaced):
            return replaced, reason
        if self._is_stopped(normalised, noun) or (replaced != normalised and self._is_stopped(replaced, noun)):
            return replaced, STOP_WORD
        if not self.options.lemmas or is_acronym(replaced, self.language):
            return replaced, ""
        lemma = self._lemma(replaced.capitalize() if noun else replaced)
        return lemma, STOP_WORD if self._is_stopped(lemma, noun) else ""

    def stops(self, written: str) -> bool:
        """Tell whether a word, as another language's rules have cut it, is a stop word here: "the", or "c'est"."""
        word = self.spell(written)
        return self._is_stopped(word, False) or self._is_stopped(word.rpartition("'")[2], False)

    def spellings_in(self, vocabulary: Iterable[str]) -> dict[str, str]:
        """Map the words of a vocabulary that are not spelled in their normalised forms, by those forms."""
        forms = {word: self.spell(word) for word in vocabulary}
        return {form: word for word, form in forms.items() if form not in forms}

    def shown_spellings(self) -> dict[str, str]:
        """Map normalised words to their shown spellings. An unused lemma is spelled like its forms: vita, not uita."""
        if not self.options.lemmas:
            return self._usual
        lemmas = sorted(look_up_lemma(usual, self.language) for word, usual in self._usual.items() if word != usual)
        return {self.spell(lemma): lemma.lower() for lemma in lemmas} | self._usual

    def _spell_all(self, words: Iterable[str]) -> set[str]:
        return set(map(self.spell, words)) - {""}

    def _is_stopped(self, word: str, noun: bool) -> bool:
        if not noun and word + UNLESS_NOUN in self.stop_words:
            return True
        if self._patterns and any(wildcard_matches(pattern, [word]) for pattern in self._patterns):
            return True
        return word in self.stop_words or (not word.isalpha() and without_vowel_signs(word) in self.stop_words)

    def _lemma(self, word: str) -> str:
        if word not in self._lemmas:
            lemma = self.spell(look_up_lemma(word, self.language))
            if lemma == word and self._usual.get(word, word) != word:
                lemma = self.spell(look_up_lemma(self._usual[word], self.language))
            self._lemmas[word] = word.lower() if _not_a_word(lemma) else lemma
        return self._lemmas[word]


def _not_a_word(word: str) -> str:
    if word.isalpha() and 1 < len(word) <= LONGEST_WORD:
        return ""
    if word[:1].isdigit():
        return NUMBER
    if ADDRESS.match(word):
        return WEB_ADDRESS
    if len(word) > LONGEST_WORD or not _LETTER.search(word):
        return NOT_A_WORD
    if len(word) == 1 and word != word.upper():
        return LETTER
    # Fractions and superscripts count as numeric; so do Chinese numerals, which are letters too.
    return NUMBER if word[0].isnumeric() and not word[0].isalpha() else ""
