"""Find the modelled words that typed seed words stand for: also those with a star, and those with a hyphen."""

from collections.abc import Sequence

from mixlda_core.corpus.explain import as_terms, find_words, normalise_word
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.words.cleaning import Cleaner
from mixlda_core.corpus.words.phrases import JOINER
from mixlda_core.corpus.words.wildcards import has_wildcard, wildcard_matches


def find_seed_word(corpus: Corpus, typed: str) -> list[int]:
    """Find the places in the vocabulary of one typed term, in whichever languages have it.

    bank* is every word that begins so. post-office is the phrase where the corpus has joined it, and otherwise
    its parts, as in the text.
    """
    found = find_words(corpus, [typed]) if not has_wildcard(typed) else []
    if found:
        return found
    for language, code in enumerate(corpus.languages):
        words = _matches(corpus, typed, language) if has_wildcard(typed) else _parts(corpus, typed, language)
        found += [corpus.word_index[code, word] for word in words if (code, word) in corpus.word_index]
    return list(dict.fromkeys(found))


def find_seed_words(corpus: Corpus, typed: Sequence[str]) -> list[int]:
    """Find the places in the vocabulary of a theme's typed words. Two neighbours are one where they are a phrase."""
    return list(dict.fromkeys(word for term in as_terms(corpus, typed) for word in find_seed_word(corpus, term)))


def _matches(corpus: Corpus, pattern: str, language: int) -> list[str]:
    """List the words that a pattern matches, commonest first. A hyphen parts it, as it parts the text."""
    cleaner = Cleaner.of(corpus, language)
    part = corpus.words_of(language)
    places = sorted(range(part.start, part.stop), key=lambda place: -corpus.word_frequencies[place])
    words = [corpus.vocabulary[place] for place in places]
    spellings = {word: cleaner.spell(word) for word in words}

    def matching(typed: str) -> list[str]:
        if not has_wildcard(typed):
            return [normalise_word(corpus, typed, language)]
        matched = set(wildcard_matches(cleaner.spell(typed), spellings.values()))
        return [word for word in words if spellings[word] in matched]

    whole = matching(pattern) or matching(pattern.replace("-", JOINER))
    return whole or [word for piece in pattern.split("-") for word in matching(piece)]


def _parts(corpus: Corpus, typed: str, language: int) -> list[str]:
    """List the words that the text would be cut into where it has this one."""
    if corpus.options.pretokenized:
        return []
    return [normalise_word(corpus, part, language) for part in normalise_word(corpus, typed, language).split(JOINER)]
