"""Number the running words of the full text, stop words and names too, so that all of them can be counted at once."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mixlda_core.analysis.words.search import full_text
from mixlda_core.corpus.words.cleaning import NOT_A_WORD, WEB_ADDRESS, Cleaner
from mixlda_core.model.result import Result


@dataclass(frozen=True, eq=False)
class RunningWords:
    """The W different `words` of the full text, in lower case, and as lemmas if the corpus has those.

    Attributes:
        is_modelled: (W,) whether the model kept the word.
        of_token: For each language, the word of each of its running words; -1 for a web address or the like.
    """

    words: list[str]
    is_modelled: np.ndarray
    of_token: list[np.ndarray]


def running_word_index(result: Result) -> RunningWords:
    """Return the index of a model's running words, which is built once."""
    corpus = result.fitted.corpus

    def work() -> RunningWords:
        places: dict[str, int] = {}
        modelled = []
        of_token = []
        for side, code in enumerate(corpus.languages):
            tokens = full_text(result, side).tokens
            cleaner = Cleaner.of(corpus, side, tokens)
            judged = list(map(cleaner.judge, tokens.words, tokens.nouns.tolist()))
            shown = cleaner.shown_spellings()
            of_spelling = np.full(len(judged), -1, np.int32)
            for spelling, (normalised, reason) in enumerate(judged):
                word = shown.get(normalised, normalised)
                if reason not in (NOT_A_WORD, WEB_ADDRESS):
                    of_spelling[spelling] = places.setdefault(word.lower(), len(places))
                if not reason and (code, word) in corpus.word_index:
                    modelled.append(of_spelling[spelling])
            of_token.append(of_spelling[tokens.spelling])
        return RunningWords(list(places), np.isin(np.arange(len(places)), modelled), of_token)

    return result.fitted.cached("running words", work)


def count_pairs(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """Count how often each row goes with each column. A column of -1 is passed over."""
    known = columns >= 0
    return sparse.csr_array((np.ones(known.sum(), np.int32), (rows[known], columns[known])), shape=shape)
