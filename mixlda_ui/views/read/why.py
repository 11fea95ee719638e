"""Show why one use of a word went to its topic: the evidence behind its draw."""

import numpy as np
import streamlit as st

from mixlda_core.analysis.passages.selection import part_of, strongest_passages
from mixlda_core.analysis.words.evidence import Explanation, explain_token, uses_vectors
from mixlda_core.figures import evidence as figures
from mixlda_core.figures.markup import passage_card, topic_key
from mixlda_core.model.fitted import Mark
from mixlda_core.model.result import Result
from mixlda_ui.widgets.binding import bound
from mixlda_ui.widgets.display import chart, pickable
from mixlda_ui.widgets.notices import notice
from mixlda_ui.widgets.pickers import select_document
from mixlda_ui.widgets.session import view

TITLE = "Why this topic?"
_MOST_WORDS = 1500
_HOW = (
    "The counts ask where else this word is used, the embedding where words of like meaning are, and π weighs the "
    "two. That, times what the rest of the passage is about, is the chance of each topic at the next draw."
)


def ask_why(token: int) -> None:
    """Make the Read page open on the explanation of this token when it is next drawn."""
    view().update({"token": token, "read tab": TITLE})


def _chosen_token(result: Result) -> int:
    """Return the token last clicked, or else the first of the chosen topic's strongest passage."""
    token = view().get("token", -1)
    if isinstance(token, int) and 0 <= token < result.corpus.token_count:
        return token
    passages = strongest_passages(result, view().get("topic", 0) % result.topic_count, 1)
    return int(result.corpus.passage_offsets[passages[0]]) if passages else 0


def select_passage(result: Result) -> int:
    """Return the passage of the chosen token, and draw the boxes that move to another."""
    corpus = result.corpus
    passage = int(corpus.token_passage[_chosen_token(result)])
    document = int(corpus.passage_document[passage])
    modelled = np.flatnonzero(np.diff(corpus.document_offsets)).tolist()
    select_document(corpus, modelled, document, lambda other: view().update(token=int(corpus.document_offsets[other])))
    passages = np.flatnonzero((corpus.passage_document == document) & (corpus.passage_lengths > 0)).tolist()
    if len(passages) > 1:
        binding = bound(
            f"passage-{document}",
            passage,
            lambda other: view().update(token=int(corpus.passage_offsets[other])),
        )
        st.selectbox(
            "Passage",
            passages,
            format_func=lambda each: str(corpus.passage_positions[each]),
            width=120,
            **binding,
        )
    return passage


def _in_words(result: Result, token: int, explanation: Explanation) -> str:
    corpus = result.corpus
    evidence = explanation.evidence
    word = result.corpus.token_word[token]
    uses = corpus.word_frequencies[word]
    drawn = result.fitted.draw[token]
    likeliest = result.names[result.assignments[token]]
    voices = {
        "Its counts point": evidence.counts,
        "its embedding": evidence.embedding,
        "the passage": explanation.passage,
    }
    places = [f"topic {topic + 1}" for topic in range(result.topic_count)] + ["the common words"]
    votes = ", ".join(f"{voice} to {places[shares.argmax()]}" for voice, shares in voices.items() if shares.any())
    lacks_vector = uses_vectors(result) and not evidence.embedding.any()
    chance = f"whose chance is {explanation.probability[drawn]:.0%}"
    fate = {
        Mark.TOPIC: f"Here it was drawn into topic {likeliest}, {chance}.",
        Mark.COMMON: f"Here it was drawn into the common words, {chance}. Its likeliest theme is {likeliest}.",
        Mark.THINNED: "This work uses it far more than the others, so this use was thinned and never drawn.",
    }[Mark(result.fitted.mark(token))]
    times = "once" if uses == 1 else f"{uses:,} times"
    text = f"“{corpus.vocabulary[word]}” is used {times}"
    if lacks_vector:
        text += ", and has no vector"
    text += f". {votes}. {fate}"
    if any(rule.word == word for rule in result.fitted.rules):
        text += " As a word that you seeded, kept or moved, it is barred from some topics."
    return text


def why_this_topic(result: Result) -> None:
    """Draw the tab that explains the chosen token's topic, in its passage, in words and in charts."""
    corpus = result.corpus
    token = _chosen_token(result)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        passage = select_passage(result)
        first, end = corpus.passage_offsets[passage : passage + 2].tolist()
        tokens = range(max(first, token - _MOST_WORDS), min(end, token + _MOST_WORDS))
        st.selectbox(
            "Word",
            tokens,
            format_func=lambda each: f"{corpus.vocabulary[corpus.token_word[each]]} ({each - first + 1})",
            width=240,
            **bound(f"word-{passage}", token, ask_why),
        )
    explanation = explain_token(result, token)
    topics = figures.contenders(explanation, int(result.fitted.draw[token]))
    with st.container(height=250, border=False):
        pickable(
            [
                topic_key(result, topics),
                passage_card(result, passage, topics, chosen=token, part=part_of(corpus, token)),
            ],
            "passage",
            ask_why,
        )
    notice(_in_words(result, token, explanation))
    how = (
        _HOW
        if uses_vectors(result)
        else "This model uses counts alone. Their vote, times the passage’s, is each topic’s chance."
    )
    chart(figures.why_this_topic(result, explanation, token), "why-this-topic", how)
    if result.gibbs and result.gibbs.model == "adap":
        chart(
            figures.weight_by_frequency(result, int(corpus.token_word[token])),
            "weight-by-frequency",
            "Each dot is a word, and the diamond is this one. ADAP trusts the counts of a common word, "
            "and leans on the embedding of a rare one.",
        )
