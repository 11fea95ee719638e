"""Moving through a project's steps, which form a tree, and pruning it. Each change gives a new cover."""

from collections.abc import Iterator
from dataclasses import replace

from mixlda_core.errors import InputError
from mixlda_core.projects.cover import Cover, Step


def lineage(cover: Cover, number: int) -> list[Step]:
    """The steps that led to one, from the first fit to itself."""
    steps = []
    while number:
        steps.append(cover.step(number))
        number = steps[-1].parent
    return steps[::-1]


def _children(cover: Cover, number: int) -> list[Step]:
    return [step for step in cover.steps if step.parent == number]


def outline(cover: Cover) -> Iterator[tuple[int, Step]]:
    """Each step with its depth. A step's latest child goes on at its depth, after the side branches, which go in."""
    waiting = [(0, step) for step in reversed(_children(cover, 0))]
    while waiting:
        depth, step = waiting.pop()
        yield depth, step
        waiting += [(depth + (place > 0), child) for place, child in enumerate(reversed(_children(cover, step.number)))]


def step_before(cover: Cover, number: int) -> Step | None:
    """Where Undo leads."""
    parent = cover.step(number).parent
    return cover.step(parent) if parent else None


def step_after(cover: Cover, number: int) -> Step | None:
    """Where Redo leads: back along the way that was undone, or else to the latest step made from this one."""
    undone = [step for step in lineage(cover, cover.furthest) if step.parent == number]
    return next(reversed(undone or _children(cover, number)), None)


def moved_to(cover: Cover, number: int) -> Cover:
    is_on_the_way = cover.step(number) in lineage(cover, cover.furthest)
    return replace(cover, current=number, furthest=cover.furthest if is_on_the_way else number)


def extended(cover: Cover, step: Step) -> Cover:
    """With a new step as the current one. Numbers are never used again: another window may still hold the old one."""
    number = cover.steps_made + 1
    longer = cover.with_step(replace(step, number=number, parent=cover.step(step.parent).number))
    return replace(longer, current=number, furthest=number, steps_made=number)


def without(cover: Cover, number: int) -> Cover:
    """With a step deleted. Those made from it descend from its parent, and list its change before their own."""
    gone = cover.step(number)
    steps = tuple(
        replace(step, parent=gone.parent, change=f"{gone.change}; {step.change}") if step.parent == number else step
        for step in cover.steps
        if step is not gone
    )
    if not steps:
        raise InputError("This is the project's only step. Delete the project instead.")
    heir = gone.parent or (step_after(cover, number) or steps[-1]).number
    current, furthest = (heir if each == number else each for each in (cover.current, cover.furthest))
    return replace(cover, steps=steps, current=current, furthest=furthest)
