"""Cut documents into passages and tokens, with offsets into the original text."""

from mixlda_core.corpus.build import build_corpus, draft_corpus, prepare_like
from mixlda_core.corpus.explain import (
    Choice,
    WordFate,
    commonest_words,
    describe_choices,
    full_receipt,
    normalise_word,
    preview_passage,
    stop_list_text,
    suggested_names,
)
from mixlda_core.corpus.loading import load_corpus
from mixlda_core.corpus.options import CorpusOptions
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.subset import select_passages
from mixlda_core.corpus.words.stop_lists import parse_replacements, parse_word_list

__all__ = [
    "Choice",
    "Corpus",
    "CorpusOptions",
    "WordFate",
    "build_corpus",
    "commonest_words",
    "describe_choices",
    "draft_corpus",
    "full_receipt",
    "load_corpus",
    "normalise_word",
    "parse_replacements",
    "parse_word_list",
    "prepare_like",
    "preview_passage",
    "select_passages",
    "stop_list_text",
    "suggested_names",
]
