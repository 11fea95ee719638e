"""`mixlda inspect`: what was read, what was left out, and which words would be modelled."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from mixlda_core.corpus import Corpus, commonest_words, describe_choices, draft_corpus, full_receipt
from mixlda_core.corpus.explain import first_look
from mixlda_core.corpus.language_checks import lemma_advice
from mixlda_core.reading.decoding import GUESSED_ENCODING
from mixlda_core.reading.records import ReceiptLine
from mixlda_ui.cli.corpus_options import CorpusRequest, with_corpus_options

_HEADINGS = {
    "read": "Read",
    "skipped": "Skipped",
    "empty": "Empty",
    "duplicate": "Duplicates",
    "notice": "Notices",
}
_LINES_SHOWN = 20
_DOCUMENTS_SHOWN = 3


@with_corpus_options
def inspect(
    request: CorpusRequest,
    as_json: Annotated[bool, typer.Option("--json", help="Print every document's tokens, as JSON.")] = False,
    every_line: Annotated[bool, typer.Option("--all", help="Print every line of a long receipt.")] = False,
) -> None:
    """Show what is read from the inputs, what is left out and why, and the commonest words."""
    corpus = draft_corpus(request.read(), request.options)
    typer.echo(json.dumps(_as_data(corpus)) if as_json else _as_text(corpus, every_line))


def _as_data(corpus: Corpus) -> dict[str, object]:
    receipt = full_receipt(corpus)
    return {
        "documents": [
            {
                "id": document.id,
                "tokens": corpus.document_words(index),
                "metadata": dict(document.metadata),
                "date": document.date,
                "date_source": document.date_source,
                "places": document.places,
            }
            for index, document in enumerate(corpus.documents)
        ],
        "skipped": [
            {"name": line.name, "reason": line.detail} for line in receipt if line.status in ("skipped", "empty")
        ],
        "receipt": [asdict(line) for line in receipt],
        "languages": corpus.languages,
        "passages": corpus.passage_count,
        "min_count": corpus.min_count,
        "dropped_names": [name for names in corpus.dropped_names for name in names],
    }


def _with_flag(line: ReceiptLine) -> str:
    """Write a line of the receipt, and after a notice the flag that would mend it."""
    text = f"  {line.name}: {line.detail}"
    if not line.option or line.status != "notice":
        return text
    value = f" {line.values[0]}" if len(line.values) == 1 and line.option != GUESSED_ENCODING else ""
    flag = "stopwords FILE" if line.option == "stop_lists" else line.option.replace("_", "-")
    return f"{text} (--{flag}{value})"


def _as_text(corpus: Corpus, every_line: bool) -> str:
    lines = [
        corpus.collection.name,
        f"Documents: {len(corpus.documents):,}   Passages: {corpus.passage_count:,}   "
        f"Tokens: {corpus.token_count:,}   Vocabulary: {len(corpus.vocabulary):,}",
    ]
    for choice in describe_choices(corpus):
        how = " (automatic)" if choice.automatic else ""
        lines.append(f"{choice.name}: {choice.value}{how}")
    for side, language in enumerate(corpus.languages):
        words = ", ".join(f"{word} {count:,}" for word, count in commonest_words(corpus, 20, side))
        lines.append(f"Commonest words ({language}): {words or 'none is left'}")
    if advice := lemma_advice(corpus):
        lines.append(f"{advice} Try --lemmas.")
    documents = corpus.documents if every_line else corpus.documents[:_DOCUMENTS_SHOWN]
    lines += ["", *map(first_look, documents)]
    receipt = full_receipt(corpus)
    for status, heading in _HEADINGS.items():
        if group := [line for line in receipt if line.status == status]:
            shown = group if every_line else group[:_LINES_SHOWN]
            lines += ["", f"{heading} ({len(group):,})", *map(_with_flag, shown)]
            if len(shown) < len(group):
                lines.append(f"  and {len(group) - len(shown):,} more; --all lists them")
    return "\n".join(lines)
