"""Detect the language of a collection, and of each of its texts, with py3langid.

One short text is easily mistaken, so a language counts only if the collection as a whole bears it out.
docs/languages.md has the rules.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from mixlda_core.reading.languages import UNDETERMINED
from mixlda_core.reading.plain_languages import plain_language
from mixlda_core.support.progress import Progress, silent

#: A long text is judged by so many stretches from across it, so that a quotation does not decide.
_STRETCHES = 5
_STRETCH_CHARACTERS = 200
#: So many texts are tried first. If they are all in one language, so is the collection.
_PROBED_TEXTS = 600
#: The probability at which the detector is sure of a text.
_SURE = 0.7
#: A further language takes at least so many bytes of which it is sure, and one text of which it is surer still.
_LEAST_BYTES = 20
_SURER = 0.9
#: Texts are in one language if the commonest words of the ones are at least this frequent, relatively, in the others.
_SAME_WORDS = 0.7
_COMMONEST_WORDS = 20
#: Below this mean probability of its texts, the best language is only the nearest that the detector has.
_RECOGNISED = 0.45
#: The detector's varieties that are written and cleaned as another language is. "zxx" is its code for no language.
_VARIETIES = {"wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar", "hbo": "he", "nn": "no", "zxx": UNDETERMINED}
#: Languages that the detector cannot tell apart text by text. They stay together, under the likeliest name.
_KIN = {"bs": "hr", "sr": "hr", "ms": "id"}

#: A run of letters, or one character of a script without spaces.
_WORD = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u9fff]|[^\s!-@\[-`{-¿\u2010-\u2027\u3000-\u3040]+")
#: A text is in the plain language of most others if they have this share of its words.
_FAMILIAR_SHARE = 0.6
#: Text with few function words, such as headlines, is English if the dictionary has this share of its words.
_DICTIONARY_SHARE = 0.7


class Guess(NamedTuple):
    """The detector's view of one text: the probabilities of its likeliest languages, and the part that was read."""

    probabilities: dict[str, float]
    sample: str

    @property
    def best(self) -> str:
        """The likeliest language, or the one that stands for it in `_KIN`."""
        code = max(self.probabilities, key=self.probabilities.__getitem__, default=UNDETERMINED)
        return _KIN.get(code, code)

    @property
    def probability(self) -> float:
        """The probability of the likeliest language and its kin."""
        best = self.best
        return sum(share for code, share in self.probabilities.items() if _KIN.get(code, code) == best)

    @property
    def is_sure(self) -> bool:
        """Whether the text leaves little doubt of its language."""
        return self.best != UNDETERMINED and self.probability >= _SURE

    def likeliest_of(self, languages: Sequence[str]) -> str:
        """Choose among some languages; the first, if the text speaks for none."""
        return max(languages, key=lambda code: self.probabilities.get(code, 0))


@cache
def detector() -> Any:
    """Load the detector, which takes most of a second and 100 MB."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _stretches(text: str) -> list[str]:
    count = min(_STRETCHES, len(text) // _STRETCH_CHARACTERS)
    if count < 2:
        return [text]
    middles = ((2 * place + 1) * len(text) // (2 * count) for place in range(count))
    return [text[middle - _STRETCH_CHARACTERS // 2 : middle + _STRETCH_CHARACTERS // 2] for middle in middles]


def _shared_plain_language(texts: Iterable[str]) -> str:
    """Return the language that most texts are plainly in, if the others have mostly their words too; else ""."""
    by_language: defaultdict[str, list[list[str]]] = defaultdict(list)
    for text in texts:
        if words := _words(" ".join(_stretches(text))):
            by_language[plain_language(words)].append(words)
    doubtful = by_language.pop("", [])
    if len(by_language) != 1:
        return ""
    language, plain = by_language.popitem()
    familiar = set().union(*plain)
    are_alike = all(sum(map(familiar.__contains__, words)) >= _FAMILIAR_SHARE * len(words) for words in doubtful)
    return language if are_alike and len(plain) > len(doubtful) else ""


def guess_language(text: str) -> Guess:
    """Weigh the languages that one text may be in."""
    stretches = _stretches(text)
    sample = " ".join(stretches)
    words = _words(sample)
    if not words:
        return Guess({}, "")
    if language := plain_language(words):
        return Guess({language: 1.0}, sample)
    if len(stretches) == _STRETCHES:
        # Two stretches that lie far apart and agree spare the reading of the others.
        guess = Guess(_mean_probabilities(stretches[1::2]), sample)
        if guess.probability >= _SURER:
            return guess
    return Guess(_mean_probabilities(stretches), sample)


def _mean_probabilities(stretches: Sequence[str]) -> dict[str, float]:
    probabilities: defaultdict[str, float] = defaultdict(float)
    for stretch in stretches:
        for code, probability in detector().rank(stretch)[:20]:
            probabilities[_VARIETIES.get(code, code)] += probability / len(stretches)
    return dict(probabilities)


def _is_in_english_dictionary(words: Sequence[str]) -> bool:
    from simplemma import is_known

    long_words = [word for word in words[:2000] if len(word) > 2] or words[:2000]
    is_latin = sum(map(str.isascii, long_words)) >= _DICTIONARY_SHARE * len(long_words)
    return is_latin and sum(is_known(word, "en") for word in long_words) >= _DICTIONARY_SHARE * len(long_words)


def _pooled_words(guesses: Iterable[Guess]) -> list[str]:
    return _words(" ".join(guess.sample for guess in guesses))


def _name_group(guesses: Sequence[Guess]) -> str:
    """Name the language of texts that are taken to share one. English needs the evidence of its words."""
    totals: Counter[str] = Counter()
    for guess in guesses:
        totals.update({code: share * len(guess.sample) for code, share in guess.probabilities.items()})
    if not totals:
        return UNDETERMINED
    best = totals.most_common(1)[0][0]
    share = Guess(dict(totals), "").probability / sum(len(guess.sample) for guess in guesses)
    if best != "en" and share >= _SURE:
        return best
    words = _pooled_words(guesses)
    if plain_language(words) == "en" or _is_in_english_dictionary(words):
        return "en"
    return best if best != "en" and share >= _RECOGNISED else UNDETERMINED


def _share_their_words(larger: Counter[str], smaller: Counter[str]) -> bool:
    """Tell whether two groups of texts use the same commonest words, as the texts of one language do."""
    commonest = [word for word, _ in larger.most_common(_COMMONEST_WORDS)]
    overlap = 0.0
    for word in commonest:
        # Twice the rate allows for chance, and keeps one shared word such as "de" from deciding.
        overlap += min(smaller[word] / smaller.total(), 2 * larger[word] / larger.total())
    return overlap >= _SAME_WORDS * sum(larger[word] for word in commonest) / larger.total()


def _distinct_languages(guesses: Sequence[Guess]) -> tuple[list[str], dict[str, str]]:
    """Find the languages that the texts bear out, largest first, and the one that each sure guess belongs to."""
    groups: defaultdict[str, list[Guess]] = defaultdict(list)
    for guess in guesses:
        if guess.is_sure:
            groups[guess.best].append(guess)
    sizes = {code: sum(len(guess.sample.encode(errors="replace")) for guess in group) for code, group in groups.items()}
    counts: dict[str, Counter[str]] = {}
    belongs_to = {}
    for code in sorted(groups, key=lambda code: (-sizes[code], code)):
        own = Counter(_pooled_words(groups[code][:_PROBED_TEXTS]))
        same = next((other for other in counts if _share_their_words(counts[other], own)), None)
        if same:
            belongs_to[code] = same
        elif not counts or (sizes[code] >= _LEAST_BYTES and max(each.probability for each in groups[code]) >= _SURER):
            counts[code] = own
            belongs_to[code] = code
    return list(counts), belongs_to


def _sort_guesses(guesses: Sequence[Guess]) -> list[str]:
    languages, belongs_to = _distinct_languages(guesses)
    with_words = sum(len(guess.sample) for guess in guesses)
    sure = sum(len(guess.sample) for guess in guesses if guess.is_sure)
    if len(languages) < 2 or sure < with_words / 2:
        return [_name_group(guesses[:: len(guesses) // _PROBED_TEXTS + 1])] * len(guesses)
    # A language of a few sure texts draws no doubtful ones.
    sure_texts = Counter(belongs_to.get(guess.best) for guess in guesses if guess.is_sure)
    usual = [code for code in languages if code == languages[0] or sure_texts[code] >= max(3, len(guesses) / 100)]
    found = [(guess.is_sure and belongs_to.get(guess.best)) or guess.likeliest_of(usual) for guess in guesses]
    groups: defaultdict[str, list[Guess]] = defaultdict(list)
    for code, guess in zip(found, guesses, strict=True):
        groups[code].append(guess)
    names = {code: _name_group(group[:_PROBED_TEXTS]) for code, group in groups.items()}
    return [names[code] for code in found]


def detect_languages(texts: Sequence[str], progress: Progress = silent) -> list[str]:
    """Return the language of each text. One that is too short to tell gets the likeliest of the collection's."""
    filled = [place for place, text in enumerate(texts) if text]
    probed = _probed(filled)
    if language := _shared_plain_language(texts[place] for place in probed):
        return [language] * len(texts)
    guesses = {place: guess_language(texts[place]) for place in probed}
    found = set(_sort_guesses(list(guesses.values())))
    if len(found) < 2:
        return [next(iter(found), UNDETERMINED)] * len(texts)
    for place, text in enumerate(texts):
        if place % 1000 == 0:
            progress(place / len(texts), "Detecting the languages")
        if place not in guesses:
            guesses[place] = guess_language(text)
    return _sort_guesses([guesses[place] for place in range(len(texts))])


def _probed(places: Sequence[int]) -> Collection[int]:
    """Choose texts from across a collection. Steps of the golden ratio miss no language that comes at every nth row."""
    if len(places) <= 2 * _PROBED_TEXTS:
        return places
    return sorted({places[int(step * 0.6180339887 % 1 * len(places))] for step in range(_PROBED_TEXTS)})


def suggest_language(texts: Sequence[str]) -> str:
    """Return the language of most of the text."""
    probed = [texts[place] for place in _probed([place for place, text in enumerate(texts) if text])]
    sizes: Counter[str] = Counter()
    for code, text in zip(detect_languages(probed), probed, strict=True):
        sizes[code] += len(text)
    return max(sizes, key=sizes.__getitem__, default=UNDETERMINED)
