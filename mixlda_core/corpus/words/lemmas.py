"""Look up the dictionary forms of words, with simplemma."""

from functools import cache

from mixlda_core.support.errors import InputError

#: In these languages the dictionary takes many a noun for a form of a rarer verb, such as vita for one of vito.
_PREFER_OWN = ("fr", "la")
#: Words that never change, which the dictionary knows only as forms of others. Model-written.
_UNINFLECTED = {
    "fr": "hélas certes maintenant durant pendant cependant volontiers dessous envers secours concours parcours "
    "recours cours fils puits dépens frais mépris permis avis acquis débris souris tapis vis bois",
}


@cache
def _own_lemmas(language: str) -> frozenset[str]:
    """Return the words that are lemmas themselves, whatever else they may be forms of."""
    from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

    lemmas = DEFAULT_DICTIONARY_FACTORY.get_dictionary(language).values()
    return frozenset([*lemmas, *_UNINFLECTED.get(language, "").split()])


def look_up_lemma(word: str, language: str) -> str:
    """Return a word's dictionary form, or the word itself if the dictionary lacks it."""
    import simplemma

    if language in _PREFER_OWN and word in _own_lemmas(language):
        return word
    try:
        return simplemma.lemmatize(word, {"no": "nb", "hr": "hbs", "bs": "hbs", "sr": "hbs"}.get(language, language))
    except ValueError:
        raise InputError(f"There are no lemmas for the language '{language}'. Switch lemmas off.") from None
