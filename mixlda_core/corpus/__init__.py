"""Files to documents, passages and tokens, with offsets into the original text."""

from mixlda_core.corpus.build import build_corpus, draft_corpus, prepare_like
from mixlda_core.corpus.catalogue import DEFAULT_SAMPLE, Sample, samples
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
from mixlda_core.corpus.loading import load_corpus, read_documents, survey_inputs
from mixlda_core.corpus.options import CorpusOptions, Input, ReadOptions, Upload
from mixlda_core.corpus.reading.formats import SUFFIXES, TABLE_SUFFIXES, read_text_file
from mixlda_core.corpus.reading.survey import Survey, TableSurvey
from mixlda_core.corpus.records import Collection, Corpus, Document, ReceiptLine
from mixlda_core.corpus.subset import select_passages
from mixlda_core.corpus.words.languages import language_names
from mixlda_core.corpus.words.stop_lists import parse_replacements, parse_word_list

__all__ = [
    "DEFAULT_SAMPLE",
    "SUFFIXES",
    "TABLE_SUFFIXES",
    "Choice",
    "Collection",
    "Corpus",
    "CorpusOptions",
    "Document",
    "Input",
    "ReadOptions",
    "ReceiptLine",
    "Sample",
    "Survey",
    "TableSurvey",
    "Upload",
    "WordFate",
    "build_corpus",
    "commonest_words",
    "describe_choices",
    "draft_corpus",
    "full_receipt",
    "language_names",
    "load_corpus",
    "normalise_word",
    "parse_replacements",
    "parse_word_list",
    "prepare_like",
    "preview_passage",
    "read_documents",
    "read_text_file",
    "samples",
    "select_passages",
    "stop_list_text",
    "suggested_names",
    "survey_inputs",
]
