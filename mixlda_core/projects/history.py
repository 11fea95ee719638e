"""Moving through a project's steps, which form a tree, and pruning it. Each change gives a new manifest."""

from collections.abc import Iterator
from dataclasses import replace

from mixlda_core.projects.manifest import Manifest, Step
from mixlda_core.support.errors import InputError


def lineage(manifest: Manifest, number: int) -> list[Step]:
    """The steps that led to one, from the first fit to itself."""
    steps = []
    while number:
        steps.append(manifest.step(number))
        number = steps[-1].parent
    return steps[::-1]


def _children(manifest: Manifest, number: int) -> list[Step]:
    return [step for step in manifest.steps if step.parent == number]


def outline(manifest: Manifest) -> Iterator[tuple[int, Step]]:
    """Each step with its depth. A step's latest child goes on at its depth, after the side branches, which go in."""
    waiting = [(0, step) for step in reversed(_children(manifest, 0))]
    while waiting:
        depth, step = waiting.pop()
        yield depth, step
        waiting += [
            (depth + (place > 0), child) for place, child in enumerate(reversed(_children(manifest, step.number)))
        ]


def step_before(manifest: Manifest, number: int) -> Step | None:
    """Where Undo leads."""
    parent = manifest.step(number).parent
    return manifest.step(parent) if parent else None


def step_after(manifest: Manifest, number: int) -> Step | None:
    """Where Redo leads: back along the way that was undone, or else to the latest step made from this one."""
    undone = [step for step in lineage(manifest, manifest.furthest) if step.parent == number]
    return next(reversed(undone or _children(manifest, number)), None)


def moved_to(manifest: Manifest, number: int) -> Manifest:
    is_on_the_way = manifest.step(number) in lineage(manifest, manifest.furthest)
    return replace(manifest, current=number, furthest=manifest.furthest if is_on_the_way else number)


def extended(manifest: Manifest, step: Step) -> Manifest:
    """With a new step as the current one. Numbers are never used again: another window may still hold the old one."""
    number = manifest.steps_made + 1
    longer = manifest.with_step(replace(step, number=number, parent=manifest.step(step.parent).number))
    return replace(longer, current=number, furthest=number, steps_made=number)


def without(manifest: Manifest, number: int) -> Manifest:
    """With a step deleted. Those made from it descend from its parent, and list its change before their own."""
    gone = manifest.step(number)
    steps = tuple(
        replace(step, parent=gone.parent, change=f"{gone.change}; {step.change}") if step.parent == number else step
        for step in manifest.steps
        if step is not gone
    )
    if not steps:
        raise InputError("This is the project's only step. Delete the project instead.")
    heir = gone.parent or (step_after(manifest, number) or steps[-1]).number
    current, furthest = (heir if each == number else each for each in (manifest.current, manifest.furthest))
    return replace(manifest, steps=steps, current=current, furthest=furthest)
