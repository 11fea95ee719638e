"""Move through a project's steps, which form a tree, and prune it. Each change gives a new manifest."""

from collections.abc import Iterator
from dataclasses import replace

from mixlda_core.projects.manifest import Manifest, Step
from mixlda_core.support.errors import InputError


def lineage(manifest: Manifest, number: int) -> list[Step]:
    """List the steps that led to one, from the first fit to itself."""
    steps = []
    while number:
        steps.append(manifest.step(number))
        number = steps[-1].parent
    return steps[::-1]


def _children(manifest: Manifest, number: int) -> list[Step]:
    return [step for step in manifest.steps if step.parent == number]


def outline(manifest: Manifest) -> Iterator[tuple[int, Step]]:
    """Yield each step with its depth. A step's latest child keeps its depth, and follows the indented branches."""
    waiting = [(0, step) for step in reversed(_children(manifest, 0))]
    while waiting:
        depth, step = waiting.pop()
        yield depth, step
        waiting += [
            (depth + (place > 0), child) for place, child in enumerate(reversed(_children(manifest, step.number)))
        ]


def step_before(manifest: Manifest, number: int) -> Step | None:
    """Return the step that Undo leads to."""
    parent = manifest.step(number).parent
    return manifest.step(parent) if parent else None


def step_after(manifest: Manifest, number: int) -> Step | None:
    """Return the step that Redo leads to: along the way that was undone, or else the latest step made from this one."""
    undone = [step for step in lineage(manifest, manifest.furthest) if step.parent == number]
    return next(reversed(undone or _children(manifest, number)), None)


def moved_to(manifest: Manifest, number: int) -> Manifest:
    """Make a step the one that the project opens at."""
    is_on_the_way = manifest.step(number) in lineage(manifest, manifest.furthest)
    return replace(manifest, current=number, furthest=manifest.furthest if is_on_the_way else number)


def extended(manifest: Manifest, step: Step) -> Manifest:
    """Add a step as the current one. Numbers are never used again: another window may still hold the old one."""
    number = manifest.steps_made + 1
    longer = manifest.with_step(replace(step, number=number, parent=manifest.step(step.parent).number))
    return replace(longer, current=number, furthest=number, steps_made=number)


def without(manifest: Manifest, number: int) -> Manifest:
    """Delete a step, and the labels of topics that only it has.

    The steps made from it descend from its parent, and list its change before their own.
    """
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
    annotations = manifest.annotations.limited_to(step.topics for step in steps)
    return replace(manifest, steps=steps, annotations=annotations, current=current, furthest=furthest)
