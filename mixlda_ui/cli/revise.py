"""The command that mends a saved model."""

import re
from typing import Annotated, Any

import typer

from mixlda_core.support.errors import InputError
from mixlda_ui.cli.models import DecimalComma, Export, Out, Project, check_outputs, finish
from mixlda_ui.cli.progress import progress_bar


def _numbers(flag: str, typed: str) -> list[int]:
    parts = re.split(r"[\s,;+]+", typed.strip(" ,"))
    if not all(part.isdecimal() for part in parts):
        raise InputError(f"{flag} takes topic numbers, such as {'2,5' if flag == '--merge' else '3'}, not '{typed}'.")
    return [int(part) for part in parts]


def _about_topic(flag: str, typed: str) -> tuple[int, str]:
    if not (match := re.fullmatch(r"\s*(\d+)\s*[:=] ?(.*)", typed, re.DOTALL)):
        raise InputError(f"{flag} takes a topic’s number, a colon and text, such as '3: wife', not '{typed}'.")
    return int(match[1]), match[2]


def typed_families(typed: list[str] | None) -> dict[str, list[int]]:
    """Read what was given as --family. A name may have a colon of its own."""
    families = {}
    for each in typed or ():
        if not (match := re.fullmatch(r"(.*)[:=]([\d\s,;+]*)", each, re.DOTALL)):
            raise InputError(f"--family takes a name, a colon and topic numbers, such as 'Love: 4,6,8', not '{each}'.")
        families[match[1]] = [int(number) for number in re.findall(r"\d{1,9}", match[2])]
    return families


def _text(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


def revise(
    project: Project,
    out: Out,
    merge: Annotated[list[str] | None, _text("2,5", "Make two topics one.")] = None,
    split: Annotated[list[str] | None, _text("3", "Make a topic two.")] = None,
    remove: Annotated[list[str] | None, _text('"3: word, word"', "Take words out of a topic.")] = None,
    pin: Annotated[list[str] | None, _text('"3: word, word"', "Hold every use of these words in a topic.")] = None,
    call_back: Annotated[list[str] | None, _text("WORD,WORD", "Take words out of the common topic.")] = None,
    stop: Annotated[list[str] | None, _text("WORD,WORD", "Make these stop words, and go on without them.")] = None,
    sweeps: Annotated[int | None, _text("N", "Sweeps after the change.")] = None,
    label: Annotated[list[str] | None, _text('"3: Marriage"', "Name a topic. Repeatable.")] = None,
    note: Annotated[list[str] | None, _text('"3: text"', "Write a note on a topic. Repeatable.")] = None,
    hide: Annotated[list[str] | None, _text("3", "Hide a topic. Repeatable.")] = None,
    family: Annotated[
        list[str] | None, _text('"Love: 4,6,8"', "Name some topics as a family; with none, remove it. Repeatable.")
    ] = None,
    export: Export = "",
    decimal_comma: DecimalComma = False,
) -> None:
    """Merge, split or mend the topics of a saved project, one change at a time, and name them."""
    from mixlda_core import api, open_project
    from mixlda_core.fitting.requests import ONE_CHANGE

    if sum(len(each or ()) for each in (merge, split, remove, pin, call_back, stop)) > 1:
        raise InputError(ONE_CHANGE)
    if split and len(_numbers("--split", split[0])) > 1:
        raise InputError("Split one topic at a time.")
    changes: dict[str, Any] = {
        "merge": merge and _numbers("--merge", merge[0]),
        "split": split and _numbers("--split", split[0])[0],
        "remove": remove and _about_topic("--remove", remove[0]),
        "pin": pin and _about_topic("--pin", pin[0]),
        "call_back": call_back and call_back[0],
        "stop": stop and stop[0],
        "labels": dict(_about_topic("--label", each) for each in label or ()),
        "notes": dict(_about_topic("--note", each) for each in note or ()),
        "hide": [number for each in hide or () for number in _numbers("--hide", each)],
        "families": typed_families(family),
    }
    check_outputs(out, export)
    with progress_bar() as progress:
        result = api.revise(open_project(project), **changes, sweeps=sweeps, progress=progress)
    finish("revise", result, out, export, decimal_comma, project)
