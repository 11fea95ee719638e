"""Tell a few common languages by their function words, which spares most collections the detector's time."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple


class _Signs(NamedTuple):
    """Function words that near relatives mostly lack, others that they share, and how many of the first it takes."""

    own: str
    shared: str
    least_own: int = 3


_SIGNS = {
    "en": _Signs(
        "the and that with which this they from were would you",
        "of to is was it for he she his not be have are in",
        least_own=1,
    ),
    "de": _Signs(
        "und nicht ich ist auch sich auf wird eine einen einem einer für von nach dass daß sind mich wir werden aber",
        "der die das den dem des ein in im zu mit es er sie an als hat bei wie so du mir",
    ),
    "fr": _Signs(
        "est une dans pour vous avec sur aux au du sont nous je cette être été ont à ses leur moi",
        "de la le les des et en un que qui il elle ne pas par ce se a l d qu n s plus mais",
        least_own=4,
    ),
    "es": _Signs(
        "y los las muy fue sus también hay cuando hasta según sin fueron había dijo ellos",
        "de la el en que a un una del se por con no es su para al lo como",
        least_own=4,
    ),
    "it": _Signs(
        "che della delle degli dei gli sono nel nella anche più alla questo è dell",
        "di e il la le in a un una per non si con del da i l lo ha",
    ),
    "pt": _Signs(
        "não uma um com em são também muito pelo pela ele ela à",
        "de a o e que do da dos das os as para por se no na é ao mais foi",
    ),
    "nl": _Signs(
        "niet zijn voor werd naar zij ik wordt heeft deze hij bij uit worden",
        "de het een en van in is dat op te met die aan er ook als",
    ),
    "ru": _Signs(
        "что это он она они был было были его только если также когда чтобы который которые ещё еще",
        "и в не на с по к у о из за от а но как я для",
    ),
    "pl": _Signs("się że jest przez oraz który które był było tylko już dla jego są", "w i z na do nie to o a po od"),
    "ro": _Signs("și şi în să că pentru fost sunt cu din unui unei", "de la a o un pe care nu se este mai au"),
    "la": _Signs("quod sed enim autem quae atque etiam ut quam cum nec", "et in est non ad ex ab de qui esse sunt si"),
}
_OWN = {code: frozenset(signs.own.split()) for code, signs in _SIGNS.items()}
_ALL = {code: _OWN[code].union(signs.shared.split()) for code, signs in _SIGNS.items()}
#: Prose has 20 to 40 per cent of its words among those of its language.
_LEAST_SHARE = 0.16


def plain_language(words: Sequence[str]) -> str:
    """Return the language whose function words these lower-case words plainly have; "" if none or several fit."""
    counts = Counter(words)
    fitting = [
        code
        for code, signs in _SIGNS.items()
        if len(counts.keys() & _OWN[code]) >= signs.least_own
        and sum(counts[word] for word in counts.keys() & _ALL[code]) >= max(2, _LEAST_SHARE * len(words))
    ]
    return fitting[0] if len(fitting) == 1 else ""
