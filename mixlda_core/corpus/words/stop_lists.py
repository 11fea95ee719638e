"""Stop lists and replacement lists: the defaults, and the text files in which users keep their own."""

import re
from functools import cache
from pathlib import Path

from mixlda_core.corpus.options import ANY_LANGUAGE, CorpusOptions
from mixlda_core.corpus.words.function_words import counted_function_words
from mixlda_core.corpus.words.tokens import Tokens
from mixlda_core.reading.languages import language_code
from mixlda_core.support.errors import InputError

LISTS = Path(__file__).with_name("lists")
#: Snowball's lists, which many others copy, have a word or none and then a comment after one bar.
_COMMENT = re.compile(r"#.*|^([ \t]*+[^\s|#]*+)(?:^|(?<=[ \t])|[ \t]++)\|[^|\n]*+$", re.MULTILINE)
#: A shorter list of the library's lacks many function words, so the collection's counts add to it.
_FULL_LIST = 150


def parse_word_list(text: str) -> tuple[str, ...]:
    """Read the words of a list, set apart by lines, spaces, commas or semicolons. A # starts a comment."""
    words = re.findall(r'[^\s,;|"\[\]，、\ufeff\x1a]+', _COMMENT.sub(r"\1", text))
    return tuple(dict.fromkeys(words))


def parse_replacements(text: str) -> dict[str, str]:
    """Read replacements from lines such as "Theil -> Teil"; a comma, semicolon, = or space also parts the two."""
    replacements = {}
    for number, line in enumerate(text.splitlines(), 1):
        words = re.findall(r'[^\s,;="]+', re.sub("#.*|[-=]>|→", " ", line))
        if len(words) not in (0, 2):
            raise InputError(f"Line {number} of the replacements needs two words, as in: Theil -> Teil")
        if words:
            replacements[words[0]] = words[1]
    return replacements


@cache
def built_in_list(name: str) -> tuple[str, ...]:
    """Load a list that comes with MixLDA, such as "de" or "en-archaic"; empty if there is none."""
    path = LISTS / f"{name}.txt"
    return parse_word_list(path.read_text(encoding="utf-8")) if path.is_file() else ()


@cache
def library_list(language: str) -> tuple[str, ...]:
    """Load the single words of a language's list in Stopwords ISO; empty if it has none."""
    from stopwordsiso import stopwords

    entries = stopwords("hr" if language == "bs" else language)
    return tuple(sorted(entry for entry in entries if entry[:1].isalpha() and parse_word_list(entry) == (entry,)))


def function_words(language: str, tokens: Tokens | None = None) -> tuple[str, ...]:
    """Return a language's function words: MixLDA's list, or else the library's and those that the `tokens` show."""
    if words := built_in_list(language):
        return words
    words = library_list(language)
    if tokens and len(words) < _FULL_LIST:
        return tuple(dict.fromkeys([*words, *counted_function_words(tokens)]))
    return words


def own_list(language: str, options: CorpusOptions) -> tuple[str, ...] | None:
    """Return the user's list for a language, if there is one."""
    own = {key if key == ANY_LANGUAGE else language_code(key): words for key, words in options.stop_lists.items()}
    return own.get(language, own.get(ANY_LANGUAGE))


def listed_stop_words(language: str, options: CorpusOptions, tokens: Tokens | None = None) -> tuple[str, ...]:
    """Return the user's list for a language or else the default, with the add-ons that are switched on."""
    if options.pretokenized:
        return ()
    words = own_list(language, options)
    if words is None:
        light_words = built_in_list(f"{language}-light") if options.light_words else ()
        words = function_words(language, tokens) + light_words
    return words + (built_in_list(f"{language}-archaic") if options.archaic_words else ())
