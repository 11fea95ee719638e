"""What a corpus's language means for its topics: a missing stop list, foreign documents, heavy inflection."""

import numpy as np
from scipy import sparse

from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.words.stop_lists import built_in_list, own_list
from mixlda_core.reading.languages import language_names
from mixlda_core.reading.records import ReceiptLine
from mixlda_core.reading.tables.table import listed

#: Languages with lemmas in which one word has many forms.
_INFLECTED = {"de", "fr", "es", "it", "pt", "ro", "la", "ru", "uk", "pl", "cs", "fi", "hu", "tr", "el"}
#: A document is foreign if so many of another language's function words make up this share of its tokens.
_LEAST_MARKERS = 3
_LEAST_SHARE = 0.15


def lemma_advice(corpus: Corpus) -> str:
    """Return a sentence that recommends lemmas where they would help and are not in use, and else ""."""
    inflected = [language_names()[code] for code in corpus.languages if code in _INFLECTED]
    if not inflected or corpus.options.lemmas or corpus.options.pretokenized:
        return ""
    return f"In {' and '.join(inflected)} a word has many forms, which crowd the topics. Lemmas count them as one."


def language_notices(corpus: Corpus) -> list[ReceiptLine]:
    """Return receipt lines for a language with no stop list, and for documents in another language."""
    if corpus.options.pretokenized:
        return []
    names = language_names()
    lines = []
    for code in corpus.languages:
        if not built_in_list(code) and own_list(code, corpus.options) is None:
            name = names.get(code, f"'{code}'") if code != "und" else "this language, which was not recognised"
            detail = (
                f"There is no stop list for {name}, so its function words will lead every topic. "
                "Give a list of your own, under Stop lists or with --stopwords FILE."
            )
            lines.append(ReceiptLine("Language", "notice", detail))
    foreign = _foreign_documents(corpus) if len(corpus.languages) == 1 else {}
    for code, documents in foreign.items():
        ids = [corpus.documents[document].id for document in documents]
        detail = (
            f"{len(ids):,} document{' seems' if len(ids) == 1 else 's seem'} to be in {names[code]}, whose function "
            f"words are not stopped: {listed(ids, 50)}. Leave them out, load them apart, or stop those words too."
        )
        lines.append(ReceiptLine(listed(ids, 2), "notice", detail))
    return lines


def _foreign_documents(corpus: Corpus) -> dict[str, list[int]]:
    """Find, by language, the documents in which its function words or its script are left after cleaning."""
    words = (*corpus.vocabulary, *corpus.rare_vocabulary)
    markers = marker_words()
    languages: dict[str, list[int]] = {}
    for number, listing in enumerate(markers.values()):
        for word in listing:
            languages.setdefault(word, []).append(number)
    scripts = [(list(markers).index(code), script) for code, (script, _) in SCRIPTS.items()]
    if corpus.languages[0] == "ja":
        scripts = scripts[:1]  # it is written with Chinese characters too
    cells = [(row, column) for row, word in enumerate(words) for column in languages.get(word, ())]
    cells += [
        (row, n) for row, word in enumerate(words) if word > "\u0e00" for n, script in scripts if script.match(word)
    ]
    if not cells:
        return {}
    word_languages = sparse.csr_array((np.ones(len(cells)), np.transpose(cells)), shape=(len(words), len(markers)))
    place = np.concatenate([corpus.token_word, corpus.rare_tokens[:, 1] + len(corpus.vocabulary)])
    document = corpus.passage_document[np.concatenate([corpus.token_passage, corpus.rare_tokens[:, 0]])]
    is_marker = (np.diff(word_languages.indptr) > 0)[place]
    shape = (len(corpus.documents), len(words))
    uses = sparse.csr_array((np.ones(is_marker.sum()), (document[is_marker], place[is_marker])), shape=shape)
    counts = (uses @ word_languages).toarray()
    distinct_markers = (uses.sign() @ word_languages).toarray()
    best = counts.argmax(axis=1)
    rows = np.arange(len(counts))
    lengths = np.bincount(document, minlength=len(counts))
    is_foreign = (distinct_markers[rows, best] >= _LEAST_MARKERS) & (counts[rows, best] >= _LEAST_SHARE * lengths)
    found = {code: np.flatnonzero(is_foreign & (best == number)).tolist() for number, code in enumerate(markers)}
    return {code: documents for code, documents in found.items() if documents and code != corpus.languages[0]}
