"""The commands that make or apply one model: fit, resume, infer and stream."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mixlda_core.corpus import full_receipt, parse_word_list
from mixlda_core.gibbs.settings import CONSENSUS_RUNS, Settings
from mixlda_core.reading.contents import read_text_file
from mixlda_core.support.errors import InputError
from mixlda_ui.cli.corpus_options import CorpusRequest, with_corpus_options
from mixlda_ui.cli.progress import progress_bar

if TYPE_CHECKING:
    from mixlda_core.model.result import Result

_EXPERT = "Expert settings"
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")]
Project = Annotated[Path, typer.Argument(metavar="PROJECT", help="A .mixlda file.")]
Topics = Annotated[int, typer.Option(metavar="K", help="The number of topics.")]
Seed = Annotated[int, typer.Option(metavar="S", help="The same input, settings and seed give the same result.")]
Export = Annotated[str, typer.Option(metavar="xlsx,mallet,report,checks", help="Files to write besides the tables.")]
DecimalComma = Annotated[bool, typer.Option("--decimal-comma", help="Write CSV as 0,5;0,25, for Excel in Europe.")]


def _expert(text: str) -> object:
    return typer.Option(help=text, rich_help_panel=_EXPERT)


def check_outputs(out: Path, export: str = "") -> None:
    """Refuse now what would otherwise fail after the run, and finish what a killed command left in `out`."""
    from mixlda_core.export.files import checked_extras
    from mixlda_core.export.folder import check_folder

    checked_extras(export)
    for notice in check_folder(out):
        typer.echo(notice)


def finish(command: str, result: "Result", out: Path, export: str, decimal_comma: bool, *inputs: object) -> None:
    """Write the files, sparing the `inputs`, and say what was found."""
    from mixlda_core.analysis.topics.diagnostics import mean_npmi
    from mixlda_core.analysis.topics.remarks import model_remarks
    from mixlda_core.export.files import with_asked_checks, write_result
    from mixlda_core.export.methods import coverage_sentence
    from mixlda_core.export.tables import topics_table

    with progress_bar() as progress:
        result = with_asked_checks(result, export, progress)
        progress(1, "Writing the results")
        notices = write_result(result, out, command, export, decimal_comma, inputs)
    for row in topics_table(result).itertuples():
        flags = [row.verdict if result.checks else "", row.warning]
        warning = "".join(f"  [{flag}]" for flag in flags if flag)
        typer.echo(f"{row.topic:>3} {row.share:>6.1%}  {row.key_words}{warning}")
    for remark in model_remarks(result):
        typer.echo(remark)
    if unusual := sum(line.status != "read" for line in full_receipt(result.corpus)):
        typer.echo(f"receipt.csv lists what was skipped, empty, repeated or otherwise notable: {unusual:,} in all.")
    if result.fitted.embeddings:
        typer.echo(
            "\n".join([coverage_sentence(result.corpus, result.fitted.embeddings), *result.fitted.embeddings.notices])
        )
    for notice in notices:
        typer.echo(notice)
    typer.echo(f"Coherence (NPMI) on the training text: {mean_npmi(result):.3f}. The results are in {out}.")


@with_corpus_options
def fit(
    request: CorpusRequest,
    out: Out,
    model: Annotated[str, typer.Option(metavar="adap|disc|gaus|smix", help="The model.")] = Settings.model,
    topics: Topics = Settings.topics,
    sweeps: Annotated[int | None, typer.Option(metavar="N", help="By default the preset's.")] = None,
    seed: Seed = Settings.seed,
    preset: Annotated[
        str, typer.Option(metavar="themes|guided|random|paper", help="Start and priors.")
    ] = Settings.preset,
    theme: Annotated[
        list[str] | None, typer.Option(metavar='"Label: word, word"', help="Seed the next topic. Repeatable.")
    ] = None,
    engine: Annotated[str, typer.Option(metavar="fast|exact", help="Exact is far slower.")] = Settings.engine,
    embeddings: Annotated[
        str,
        typer.Option(
            metavar="SOURCE", help="auto, english, english-encoder, corpus, multilingual, PATH or en=PATH,es=PATH."
        ),
    ] = Settings.embeddings,
    dimensions: Annotated[int, typer.Option(metavar="M", help="Of the vectors.")] = Settings.dimensions,
    export: Export = "",
    decimal_comma: DecimalComma = False,
    consensus_runs: Annotated[int, _expert(f"Start from the topics that recur; try {CONSENSUS_RUNS}.")] = 1,
    passage_prior: Annotated[float | None, _expert("η; by default the preset's.")] = None,
    word_prior: Annotated[float | None, _expert("λ; by default the preset's.")] = None,
    count_weight: Annotated[float, _expert("SMIX's π.")] = Settings.count_weight,
    bounded_degrees: Annotated[bool, _expert("Hold degrees of freedom to 1..30.")] = Settings.bounded_degrees,
    refresh_every: Annotated[int | None, _expert("Sweeps between refreshes of the Gaussians.")] = None,
) -> None:
    """Fit a topic model, and write its tables and its project."""
    from mixlda_core import api
    from mixlda_core.embeddings.sources import encoding_wait
    from mixlda_core.gibbs.budget import check_size, estimate_seconds
    from mixlda_core.support.progress import rough_duration

    settings = Settings(
        model=model, topics=topics, sweeps=sweeps, seed=seed, preset=preset, engine=engine,
        embeddings=embeddings, dimensions=dimensions, consensus_runs=consensus_runs,
        passage_prior=passage_prior, word_prior=word_prior, count_weight=count_weight,
        bounded_degrees=bounded_degrees, refresh_every=refresh_every, themes=tuple(theme or ()),
    )  # fmt: skip
    check_outputs(out, export)
    with progress_bar() as progress:
        corpus = request.load(progress)
    check_size(corpus, settings)
    wait = encoding_wait(corpus, settings.embeddings, settings.is_guided)
    duration = rough_duration(estimate_seconds(corpus, settings))
    typer.echo(f"{settings.title} on {corpus.token_count:,} tokens should take {duration}{wait}.")
    with progress_bar() as progress:
        result = api.fit(corpus, settings, progress=progress)
    finish("fit", result, out, export, decimal_comma, *request.paths, embeddings)


def resume(
    project: Project,
    sweeps: Annotated[int, typer.Option(metavar="N", help="How many more.")],
    out: Out,
    export: Export = "",
    decimal_comma: DecimalComma = False,
) -> None:
    """Go on sampling a saved project, exactly as an unbroken run would have."""
    from mixlda_core import api, open_project

    check_outputs(out, export)
    with progress_bar() as progress:
        result = api.resume(open_project(project), sweeps, progress=progress)
    finish("resume", result, out, export, decimal_comma, project)


@with_corpus_options
def infer(project: Project, request: CorpusRequest, out: Out, decimal_comma: DecimalComma = False) -> None:
    """Write the topic shares of new documents, under a saved model."""
    from mixlda_core import api, open_project
    from mixlda_core.export.files import csv_writers
    from mixlda_core.export.folder import write_files

    check_outputs(out)
    result = open_project(project)
    api.check_cleaning(result, request.options)
    with progress_bar() as progress:
        tables, sentences = api.inferred_tables(result, request.read(progress), progress)
    for notice in write_files(out, "infer", csv_writers(tables, decimal_comma), request.paths):
        typer.echo(notice)
    typer.echo("\n".join(sentences))
    typer.echo(f"The topic shares of {len(tables['document_topics']):,} documents are in {out}.")


@with_corpus_options
def stream(
    request: CorpusRequest,
    out: Out,
    topics: Annotated[int | None, typer.Option(metavar="K", help="The number of topics.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="0 if left out.")] = None,
    batch_size: Annotated[int | None, typer.Option(metavar="N", help="Passages in each batch.")] = None,
    order: Annotated[str | None, typer.Option(metavar="date|file", help="The order of play.")] = None,
    earlier: Annotated[
        Path | None,
        typer.Option("--continue", metavar="PROJECT", help="Add the inputs to this saved stream."),
    ] = None,
    export: Export = "",
    decimal_comma: DecimalComma = False,
    vocabulary: Annotated[str | None, _expert("infinite, first-batch, dictionary or hashed.")] = None,
    dictionary: Annotated[str | None, _expert("A file of words, for a dictionary's vocabulary.")] = None,
    scale: Annotated[float | None, _expert("Larger makes topics readier to take new words.")] = None,
    truncation: Annotated[int | None, _expert("Words that each topic keeps (T).")] = None,
    reorder_every: Annotated[int | None, _expert("Batches between reorders (U).")] = None,
    learning_decay: Annotated[float | None, _expert("How fast the learning rate falls.")] = None,
    base_distribution: Annotated[str | None, _expert("flat, seen-words or dictionary.")] = None,
) -> None:
    """Follow dated documents with online LDA, whose topics take in new words."""
    from mixlda_core import api, open_project
    from mixlda_core.analysis.topics.streams import stream_notices
    from mixlda_core.fitting.streams import StreamPlayer, extend
    from mixlda_core.stream import StreamSettings, stream_corpus
    from mixlda_core.stream.later import read_later

    chosen: dict = {
        "topics": topics, "seed": seed, "batch_size": batch_size, "order": order, "vocabulary": vocabulary,
        "dictionary": dictionary and parse_word_list(read_text_file(dictionary)), "scale": scale,
        "truncation": truncation, "reorder_every": reorder_every, "learning_decay": learning_decay,
        "base_distribution": base_distribution,
    }  # fmt: skip
    chosen = {name: value for name, value in chosen.items() if value is not None}
    check_outputs(out, export)
    with progress_bar() as progress:
        if earlier:
            saved = open_project(earlier)
            if saved.stream and replace(saved.stream, **chosen) != saved.stream:
                raise InputError("A stream goes on with the settings that it was saved with, so leave them out.")
            api.check_cleaning(saved, request.options)
            added = read_later(saved.corpus.collection, request.inputs, request.reading, progress)
            player = extend(saved, added, progress)
        else:
            settings = StreamSettings(**chosen)
            player = StreamPlayer(stream_corpus(request.read(progress), request.options, progress), settings)
        result = player.run(progress)
    for notice in stream_notices(result):
        typer.echo(notice)
    finish("stream", result, out, export, decimal_comma, *request.paths, earlier)
