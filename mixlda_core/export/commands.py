"""The commands that repeat a model, from its files to its labels."""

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
from mixlda_core.model.steering import Revision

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


def _revision(revision: Revision) -> list[str]:
    numbers = ",".join(str(topic + 1) for topic in revision.topics)
    if revision.action in ("merge", "split"):
        return [f"--{revision.action}", numbers]
    return _option(revision.action, f"{numbers}: {revision.word}" if numbers else revision.word)


def _labels(result: Result) -> Iterator[str]:
    for number, note in enumerate(result.all_notes, 1):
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


def replay_commands(result: Result, first: Settings) -> list[list[str]]:
    """Each command's arguments. `first` is the model's `first_settings`. The last command writes to `results`."""
    collection, steering = result.corpus.collection, result.steering
    sweeps, *later = steering.stage_sweeps(result.settings.sweeps or 0)
    planned = min(steering.consensus_sweeps or sweeps, sweeps)
    chosen = {"model": first.model, "preset": first.preset, "topics": first.topics, "seed": first.seed}
    chosen |= _changed(first, Settings(preset=first.preset).resolved()) | {"sweeps": planned}
    values = {**collection.reading, **_changed(result.corpus.options, CorpusOptions()), **chosen}
    inputs = ["./" * name.startswith("-") + name for name in collection.inputs] or ["FILES"]
    steps = [["resume", "--sweeps", str(sweeps - planned)]] * (sweeps > planned)
    steps += [
        ["revise", *_revision(each), "--sweeps", str(n)] for each, n in zip(steering.revisions, later, strict=True)
    ]
    steps += [["revise", *labels]] if (labels := list(_labels(result))) else []
    folders = [*(f"step-{number + 1}" for number in range(len(steps))), "results"]
    commands = [["fit", *inputs, *_options(values)]]
    commands += [
        [name, f"{folder}/project.mixlda", *rest] for (name, *rest), folder in zip(steps, folders, strict=False)
    ]
    return [["mixlda", *command, "--out", folder] for command, folder in zip(commands, folders, strict=True)]


def _remarks(result: Result, first: Settings) -> Iterator[str]:
    yield f"These commands repeat the analysis with MixLDA {result.version}, in the folder that holds its files."
    if not result.corpus.collection.inputs:
        yield "The project does not name its files. Put them, and any options for reading them, in place of FILES."
    if files := command_files(result):
        yield f"They read {', '.join(files)}, which the Export page offers."
    if first.needs_embeddings and first.embeddings not in SOURCE_TITLES:
        yield "The vector file must be there too."
    if result.steering.consensus_sweeps > first.planned_sweeps:
        yield "This consensus was stopped early, which no command does, so the topics will differ a little."


def commands_text(result: Result) -> str:
    """As a script; empty for a stream."""
    if not (first := result.first_settings):
        return ""
    lines = [f"# {' '.join(remark.split())}" for remark in _remarks(result, first)]
    return "\n".join([*lines, *(" ".join(map(_quoted, command)) for command in replay_commands(result, first))]) + "\n"
