"""`mixlda compare`: models over seeds, numbers of topics, embeddings and corpus sizes."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from mixlda_core.corpus import Corpus, prepare_like
from mixlda_core.gibbs.settings import Settings
from mixlda_core.reading.inputs import read_documents
from mixlda_core.reading.options import ReadOptions
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress
from mixlda_ui.cli.corpus_options import CorpusRequest, with_corpus_options
from mixlda_ui.cli.models import check_outputs
from mixlda_ui.cli.progress import progress_bar

if TYPE_CHECKING:
    from mixlda_core.comparison import Comparison

Value = TypeVar("Value")


def _option(metavar: str, text: str) -> object:
    return typer.Option(metavar=metavar, help=text)


@with_corpus_options
def compare(
    request: CorpusRequest,
    out: Annotated[Path, _option("DIR", "The folder for the tables. Finished runs there are not redone.")],
    models: Annotated[str, _option("A,B", "The models to compare.")] = "adap,disc,gaus,smix",
    topics: Annotated[str, _option("K,K", "Numbers of topics, such as 10,20,30.")] = str(Settings.topics),
    seeds: Annotated[int, _option("N", "Repeat over so many seeds, each with its own held-out text.")] = 5,
    seed: Annotated[int, _option("S", "The first seed.")] = 0,
    embeddings: Annotated[
        list[str] | None, _option("A,B", "auto, english, english-encoder, corpus, multilingual or a path. Repeatable.")
    ] = None,
    dimensions: Annotated[str, _option("M,M", "Dimensions of the vectors.")] = str(Settings.dimensions),
    sizes: Annotated[str, _option("A,B", "Shares of the corpus to train on, such as 0.25,0.5,1.")] = "1",
    preset: Annotated[str, _option("NAME", "random, themes, guided or paper.")] = "random",
    sweeps: Annotated[int | None, _option("N", "Sweeps of each run. The preset's if left out.")] = None,
    engine: Annotated[str, _option("NAME", "fast or exact.")] = Settings.engine,
    measure: Annotated[str, _option("NAME", "npmi, window_npmi, c_v, diversity or retrieval.")] = "npmi",
    held_out: Annotated[float, _option("SHARE", "The share of the works that topics are scored on.")] = 0.25,
    reference: Annotated[
        list[str] | None, _option("INPUT", "Score against this text, and hold nothing out. Repeatable.")
    ] = None,
    reference_column: Annotated[str | None, _option("NAME", "Its text column, if that differs.")] = None,
    jobs: Annotated[int | None, _option("N", "Runs at a time. One for each core if left out.")] = None,
    scheduler: Annotated[str | None, _option("ADDRESS", "Run on this Dask scheduler's workers.")] = None,
) -> None:
    """Compare models on held-out text over several seeds, and say whether the differences are real."""
    from mixlda_core.comparison import Grid, run_grid
    from mixlda_core.comparison.differences import check_measure
    from mixlda_core.embeddings.automatic import fetch_suited_encoder
    from mixlda_core.embeddings.sources import choose_source, load_vectors

    measure = measure.strip().lower()
    check_measure(measure)
    check_outputs(out)
    grid = Grid(
        settings=Settings(preset=preset, sweeps=sweeps, seed=seed, engine=engine),
        models=_values("models", models, str, "adap,disc"),
        topics=_values("topics", topics, int, "10,20"),
        embeddings=tuple(source for entry in embeddings or () for source in _sources(entry)),
        dimensions=_values("dimensions", dimensions, int, "16,24"),
        sizes=_values("sizes", sizes, _share, "0.25,0.5,1"),
        seeds=seeds,
        held_out=held_out,
    )
    with progress_bar() as progress:
        corpus = request.load(progress)
        guided = grid.settings.is_guided
        if guided and "auto" in grid.sources:
            fetch_suited_encoder(corpus, progress)
        grid = replace(grid, embeddings=tuple(choose_source(corpus, source, guided) for source in grid.embeddings))
        vectors = {source: load_vectors(corpus, source, progress, guided=guided) for source in grid.sources}
        against = _reference(reference, reference_column, request, corpus, progress) if reference else None
        comparison = run_grid(
            corpus,
            grid,
            vectors,
            progress,
            reference=against,
            folder=out / "runs",
            jobs=jobs,
            scheduler=scheduler,
        )
    for notice in (notice for loaded in vectors.values() if loaded for notice in loaded.notices):
        typer.echo(notice, err=True)
    _report(comparison, measure, out, *request.paths, *reference or ())


def _values(name: str, text: str, kind: Callable[[str], Value], example: str) -> tuple[Value, ...]:
    try:
        values = tuple(map(kind, text.replace(",", " ").replace(";", " ").split()))
    except ValueError:
        values = ()
    if not values:
        raise InputError(f"Give --{name} a list such as {example}, not '{text}'.")
    return values


def _share(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def _sources(entry: str) -> list[str]:
    """A comma separates sources, except within "en=a.vec,es=b.vec" or the name of a file."""
    whole = "=" in entry or Path(entry).expanduser().exists()
    return [entry] if whole else [part.strip() for part in entry.split(",") if part.strip()]


def _reference(
    inputs: list[str], column: str | None, request: CorpusRequest, corpus: Corpus, progress: Progress
) -> Corpus:
    own = request.reading
    reading = ReadOptions(
        text_column=column or own.text_column,
        encoding=own.encoding,
        paired_columns=own.paired_columns,
        paired_folders=own.paired_folders,
    )
    try:
        return prepare_like(read_documents(inputs, reading, progress), corpus, progress)
    except InputError as error:
        raise InputError(f"In the reference corpus: {error}") from None


def _report(comparison: "Comparison", measure: str, out: Path, *inputs: object) -> None:
    """Write every table, and print the answers to the questions that the grid asked."""
    from mixlda_core.comparison import embedding_choice, learning_curve, model_differences, topic_sweep
    from mixlda_core.comparison.paired import FEWEST_SEEDS
    from mixlda_core.comparison.ranking import has_one_setting, model_ranking
    from mixlda_core.export.files import csv_writers, text_writer
    from mixlda_core.export.folder import write_files

    grid = comparison.grid
    runs = comparison.runs
    failures = comparison.failures
    tables = {"comparison": runs, "side_by_side": comparison.side_by_side, "failures": failures}
    lines = []
    for name, question, asked in (
        ("differences", model_differences, True),
        ("embeddings", embedding_choice, len(grid.sources) * len(grid.dimensions) > 1),
        ("topic_sweep", topic_sweep, len(grid.topics) > 1),
        ("learning_curve", learning_curve, len(grid.sizes) > 1),
    ):
        answer = question(runs, measure)
        tables[name] = answer.table
        if asked:
            lines.append(answer.sentence)
    if has_one_setting(runs) and len(grid.models) > 1 and grid.seeds >= FEWEST_SEEDS:
        ranking = model_ranking(runs, measure)
        tables["ranking"] = ranking.table
        lines.append(ranking.sentence)
    lines.append(comparison.note)
    if len(failures):
        lines.append(
            f"{len(failures):,} of {grid.run_count:,} runs failed and are listed in failures.csv. "
            f"The first: {failures['error'][0]}"
        )
    typer.echo("\n".join(lines))
    writers = csv_writers(tables) | {"verdict.txt": text_writer("\n".join([*lines, ""]))}
    for notice in write_files(out, "compare", writers, inputs):
        typer.echo(notice)
    typer.echo(f"Wrote {len(runs):,} runs to {out} ({comparison.reused:,} were finished before).")
