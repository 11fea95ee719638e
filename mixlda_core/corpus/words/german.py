"""Find German nouns by their capitals, which keep Macht apart from macht but say nothing about names."""

import numpy as np

_DECLINED = ("ein", "kein", "mein", "dein", "sein", "ihr", "unser", "unsr", "eur", "dies", "jen", "jed", "welch")
DETERMINERS = {
    *("der", "die", "das", "des", "dem", "den", "im", "am", "zum", "zur", "vom", "ins", "beim", "aufs", "euer"),
    *(
        stem + ending
        for stem in (*_DECLINED, "all", "solch", "manch", "viel")
        for ending in ("", "e", "er", "es", "em", "en")
    ),
}
_PLURALS = ("e", "en", "n", "er", "nen")
_SHORTEST_PART = 5


def find_nouns(text: str, spellings: list[str], spelling: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """Mark the tokens, (n,), whose capital no sentence, quotation or line of verse accounts for."""
    characters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    starts = spans[:, 0]
    ends_before = np.roll(spans[:, 1], 1)
    distance = starts - ends_before
    follows = (distance == 1) | ((distance == 2) & (characters[np.maximum(starts - 2, 0)] == ord(",")))
    follows &= characters[starts - 1] == ord(" ")
    is_determiner = np.array([written.lower() in DETERMINERS for written in spellings], bool)
    follows |= (distance == 1) & np.roll(is_determiner[spelling], 1)
    titled = np.array([written[0].isupper() and not written.isupper() for written in spellings], bool)
    return follows & titled[spelling]


def is_common_noun(word: str) -> bool:
    """Return whether the dictionary declines a word, or the end of a compound, as it declines no name."""
    from simplemma.strategies import DictionaryLookupStrategy

    lookup = DictionaryLookupStrategy().exact_lemma

    def is_declined(noun: str) -> bool:
        lemma = lookup(noun, "de")
        if lemma and noun not in (lemma, f"{lemma}s"):
            return lemma[0].isupper()
        return bool(lemma) and any(lookup(noun + ending, "de") == noun for ending in _PLURALS)

    endings = (word[start:] for start in range(_SHORTEST_PART, len(word) - _SHORTEST_PART))
    return any(is_declined(part.capitalize()) for part in (word, *endings))
