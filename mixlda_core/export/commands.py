"""Write the commands that repeat a model, from its files to its labels."""

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from mixlda_core.corpus.options import ANY_LANGUAGE, CorpusOptions
from mixlda_core.embeddings.sources import SOURCE_TITLES
from mixlda_core.export.sheets import file_stem
from mixlda_core.gibbs.settings import Settings
from mixlda_core.model.result import Result
from mixlda_core.model.stages import Action, Stage

_REPLACEMENTS = "replacements.txt"


def _quoted(argument: str) -> str:
    """Double quotes, where they are safe, are read alike by the shells of Windows, macOS and Linux."""
    if re.fullmatch(r"[\w./:=+-]+", argument):
        return argument
    return shlex.quote(argument) if re.search(r"[\"$`\\!%\n]", argument) else f'"{argument}"'


def _option(name: str, value: object) -> list[str]:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return [f"--{'no-' * (not value)}{flag}"]
    text = ",".join(value) if isinstance(value, tuple) else str(value)
    return [f"--{flag}={text}"] if text.startswith("-") else [f"--{flag}", text]


def _stop_file(language: str) -> str:
    return "stop-words.txt" if language == ANY_LANGUAGE else f"stop-words-{file_stem(language)}.txt"


def _options(values: Mapping[str, Any]) -> Iterator[str]:
    """The flags for fields of `ReadOptions`, `CorpusOptions` and `Settings`."""
    for name, value in values.items():
        if name == "stop_lists":
            files = ((f"{code}=" * (code != ANY_LANGUAGE)) + _stop_file(code) for code in value)
            name, entries = "stopwords", list(files)
        elif name == "file_encodings":
            name, entries = "encoding", [f"{file}={encoding}" for file, encoding in value.items()]
        elif name in ("themes", "leave_out"):
            name, entries = name.removesuffix("s"), list(value)
        else:
            entries = [_REPLACEMENTS if name == "replacements" else value]
        yield from (part for entry in entries for part in _option(name, entry))


def _changed(record: Any, default: Any) -> dict[str, Any]:
    defaults = asdict(default)
    return {name: value for name, value in asdict(record).items() if value != defaults[name]}


def _stage_command(stage: Stage) -> list[str]:
    sweeps = ["--sweeps", str(stage.sweeps)]
    if stage.action is Action.RESUME:
        return ["resume", *sweeps]
    numbers = ",".join(str(topic + 1) for topic in stage.topics)
    target = ": ".join(filter(None, (numbers, ", ".join(stage.words))))
    return ["revise", *_option(stage.action, target), *sweeps]


def _first_sweeps(result: Result, settings: Settings) -> tuple[int, list[Stage]]:
    """The sweeps to ask `mixlda fit` for, and the stages after it. A fit that was stopped and resumed is one fit."""
    later = list(result.fitted.stages)
    total = 0
    while later and not later[0].is_revision:
        total += later.pop(0).sweeps
    if total > settings.planned_sweeps:
        later.insert(0, Stage(Action.RESUME, total - settings.planned_sweeps))
    return min(total, settings.planned_sweeps), later


def _labels(result: Result) -> Iterator[str]:
    for number, note in enumerate(result.notes, 1):
        yield from ("--label", f"{number}: {note.label}") if note.label else ()
        yield from ("--note", f"{number}: {note.note}") if note.note else ()
        yield from ("--hide", str(number)) if note.hidden else ()


def command_files(result: Result) -> dict[str, str]:
    """The user's lists, by the names under which the commands read them."""
    options = result.corpus.options
    files = {_stop_file(code): "".join(f"{word}\n" for word in words) for code, words in options.stop_lists.items()}
    if options.replacements:
        files[_REPLACEMENTS] = "".join(f"{old} -> {new}\n" for old, new in options.replacements.items())
    return files


def replay_commands(result: Result, settings: Settings) -> list[list[str]]:
    """List each command's arguments. `settings` are the model's. The last command writes to `results`."""
    collection = result.corpus.collection
    sweeps, later = _first_sweeps(result, settings)
    chosen = {"model": settings.model, "preset": settings.preset, "topics": settings.topics, "seed": settings.seed}
    chosen |= _changed(settings, Settings(preset=settings.preset).resolved()) | {"sweeps": sweeps}
    values = {**collection.reading, **_changed(result.fitted.corpus_options, CorpusOptions()), **chosen}
    inputs = [f"./{name}" if name.startswith("-") else name for name in collection.inputs] or ["FILES"]
    steps = [_stage_command(stage) for stage in later]
    if labels := list(_labels(result)):
        steps.append(["revise", *labels])
    folders = [*(f"step-{number + 1}" for number in range(len(steps))), "results"]
    commands = [["fit", *inputs, *_options(values)]]
    commands += [
        [name, f"{folder}/project.mixlda", *rest] for (name, *rest), folder in zip(steps, folders, strict=False)
    ]
    return [["mixlda", *command, "--out", folder] for command, folder in zip(commands, folders, strict=True)]


def _remarks(result: Result, settings: Settings) -> Iterator[str]:
    yield f"These commands repeat the analysis with MixLDA {result.fitted.version}, in the folder that holds its files."
    if not result.corpus.collection.inputs:
        yield "The project does not name its files. Put them, and any options for reading them, in place of FILES."
    if files := command_files(result):
        yield f"They read {', '.join(files)}, which the Export page offers."
    if settings.needs_embeddings and settings.embeddings not in SOURCE_TITLES:
        yield "The vector file must be there too."
    if settings.consensus_runs > 1 and _first_sweeps(result, settings)[0] < settings.planned_sweeps:
        yield "This consensus was stopped early, which no command does, so the topics will differ a little."


def commands_text(result: Result) -> str:
    """Write the commands as a script; empty for a stream."""
    if not (settings := result.gibbs):
        return ""
    lines = [f"# {' '.join(remark.split())}" for remark in _remarks(result, settings)]
    return (
        "\n".join([*lines, *(" ".join(map(_quoted, command)) for command in replay_commands(result, settings))]) + "\n"
    )
