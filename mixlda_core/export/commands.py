"""Write the commands that repeat a model, from its files to its labels."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from mixlda_core.corpus.options import ANY_LANGUAGE, CorpusOptions
from mixlda_core.embeddings.sources import SOURCE_TITLES
from mixlda_core.export.sheets import file_stem
from mixlda_core.gibbs.settings import Settings
from mixlda_core.model.result import Result
from mixlda_core.model.stages import Action, Stage
from mixlda_core.support.folder_manifest import data_digest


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


class _ListFile(NamedTuple):
    """One of the user's lists. It is named for its text, so it never takes the place of another list."""

    stem: str
    text: str

    @property
    def name(self) -> str:
        """The file's name, such as stop-words-3fa9c1.txt."""
        return f"{self.stem}-{data_digest(self.text.encode('utf-8', 'replace'))[:6]}.txt"


def _stop_file(language: str, words: Iterable[str]) -> _ListFile:
    stem = "stop-words" if language == ANY_LANGUAGE else f"stop-words-{file_stem(language)}"
    return _ListFile(stem, "".join(f"{word}\n" for word in words))


def _replacements_file(replacements: Mapping[str, str]) -> _ListFile:
    return _ListFile("replacements", "".join(f"{old} -> {new}\n" for old, new in replacements.items()))


def _options(values: Mapping[str, Any], lists_at: str = "") -> Iterator[str]:
    """Give the flags for fields of `ReadOptions`, `CorpusOptions` and `Settings`. `lists_at` leads the lists' names."""
    for name, value in values.items():
        if name == "stop_lists":
            name = "stopwords"
            entries = []
            for code, words in value.items():
                source = lists_at + _stop_file(code, words).name if words else "none"
                entries.append(source if code == ANY_LANGUAGE else f"{code}={source}")
        elif name == "replacements":
            entries = [lists_at + _replacements_file(value).name]
        elif name == "file_encodings":
            name, entries = "encoding", [f"{file}={encoding}" for file, encoding in value.items()]
        elif name == "file_options":
            name = "for_file"
            own = ((file, option, each) for file, chosen in value.items() for option, each in chosen.items())
            entries = [
                f"{file}:{option.replace('_', '-')}={one}"
                for file, option, each in own
                for one in (each if isinstance(each, tuple | list) else [each])
            ]
        elif name in ("metadata", "where", "text_column", "plain_ids"):
            entries = [value] if isinstance(value, str) else list(value)
        elif name in ("themes", "leave_out"):
            name, entries = name.removesuffix("s"), list(value)
        else:
            entries = [value]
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
    for family in result.measured_families:
        if len(family.topics) > 1:
            yield from _option("family", f"{family.name}: {family.numbers}")


def command_files(result: Result) -> dict[str, str]:
    """Return the text of the user's lists, by the names under which the commands read them."""
    options = result.fitted.corpus_options
    files = [_stop_file(code, words) for code, words in options.stop_lists.items() if words]
    if options.replacements:
        files.append(_replacements_file(options.replacements))
    return {file.name: file.text for file in files}


def replay_commands(result: Result, settings: Settings, lists_at: str = "") -> list[list[str]]:
    """List each command's arguments. `settings` are the model's. The last command writes to `results`."""
    collection = result.corpus.collection
    sweeps, later = _first_sweeps(result, settings)
    chosen = {"model": settings.model, "preset": settings.preset, "topics": settings.topics, "seed": settings.seed}
    chosen |= _changed(settings, Settings(preset=settings.preset).resolved()) | {"sweeps": sweeps}
    if settings.embeddings == "auto" and result.fitted.embeddings:
        # What "auto" chooses depends on what has been downloaded.
        chosen["embeddings"] = result.fitted.embeddings.source
    values = {**collection.reading, **_changed(result.fitted.corpus_options, CorpusOptions()), **chosen}
    inputs = [f"./{name}" if name.startswith("-") else name for name in collection.inputs] or ["FILES"]
    steps = [_stage_command(stage) for stage in later]
    if labels := list(_labels(result)):
        steps.append(["revise", *labels])
    folders = [*(f"step-{number + 1}" for number in range(len(steps))), "results"]
    commands = [["fit", *inputs, *_options(values, lists_at)]]
    commands += [
        [name, f"{folder}/project.mixlda", *rest] for (name, *rest), folder in zip(steps, folders, strict=False)
    ]
    if result.checks:
        commands[-1] += ["--export", "checks"]
    return [["mixlda", *command, "--out", folder] for command, folder in zip(commands, folders, strict=True)]


def _remarks(result: Result, settings: Settings, lists_at: str) -> Iterator[str]:
    first, last = result.fitted.fitted_by, result.fitted.version
    if first == last:
        yield f"These commands repeat the analysis with MixLDA {last}, in the folder that holds its files."
    else:
        yield f"This model was fitted with MixLDA {first} and taken further with {last}."
        yield f"One release alone may give other topics and numbers. Run the fit with {first}, or keep the project."
    if not result.corpus.collection.inputs:
        yield "The project does not name its files. Put them, and any options for reading them, in place of FILES."
    if files := command_files(result):
        names = ", ".join(lists_at + name for name in files)
        if lists_at:
            yield f"Your lists are saved beside this file, and are read as {names}."
        else:
            yield f"Your lists come with this file, and must be in that folder too: {names}."
    if settings.needs_embeddings and settings.embeddings not in SOURCE_TITLES:
        yield "The vector file must be there too."
    if settings.consensus_runs > 1 and _first_sweeps(result, settings)[0] < settings.planned_sweeps:
        yield "This consensus was stopped early, which no command does, so the topics will differ a little."


def commands_text(result: Result, lists_at: str = "") -> str:
    """Write the commands as a script; empty for a stream. `lists_at`, such as "./results/", leads to the lists."""
    if not (settings := result.gibbs):
        return ""
    lines = [f"# {' '.join(remark.split())}" for remark in _remarks(result, settings, lists_at)]
    lines += [" ".join(map(_quoted, command)) for command in replay_commands(result, settings, lists_at)]
    return "\n".join(lines) + "\n"
