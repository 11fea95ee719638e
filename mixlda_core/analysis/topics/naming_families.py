"""Name families of topics, as the app, a command or a script asks for it."""

from collections.abc import Mapping, Sequence

from mixlda_core.model.families import Family, PlacedFamily
from mixlda_core.model.result import Result
from mixlda_core.support.errors import InputError

LONGEST_NAME = 120
MOST_FAMILIES = 100
#: By name, each family's topics, numbered from 1. A name with no topic removes that family.
Families = Mapping[str, Sequence[int]]


def new_family(result: Result, name: str, topics: Sequence[int]) -> Family:
    """Check a name and some topics, counted from 0, and make a family of them."""
    name = " ".join(name.split())
    if not any(map(str.isalpha, name)):
        raise InputError("Give the family a name with a letter in it, such as Love.")
    if len(name) > LONGEST_NAME:
        raise InputError(f"A family’s name has at most {LONGEST_NAME} characters.")
    if len(set(topics)) < 2:
        raise InputError(f"The family “{name}” needs two or more topics. One topic takes a label.")
    if len(set(topics)) == result.topic_count:
        raise InputError(f"Leave at least one topic out of “{name}”: all of them together are the whole of every text.")
    if len(result.annotations.without_family(name).families) >= MOST_FAMILIES:
        raise InputError(f"A project has at most {MOST_FAMILIES} families.")
    return Family.of(name, result.topics, list(set(topics)), result.labels)


def find_family(result: Result, name: str) -> PlacedFamily:
    """Return the family of this name, in any letter case."""
    wanted = " ".join(name.split()).casefold()
    for family in result.families:
        if family.name.casefold() == wanted:
            return family
    known = ", ".join(f"“{family.name}”" for family in result.families) or "none"
    raise InputError(f"There is no family “{name}”. The project has {known}.")


def with_families(result: Result, families: Families) -> Result:
    """Name, change or remove families."""
    example = "Give families as names with their topics’ numbers, such as {'Love': [4, 6, 8]}."
    if not isinstance(families, Mapping):
        raise InputError(example)
    for name, numbers in families.items():
        if not isinstance(name, str) or not isinstance(numbers, list | tuple | set | range):
            raise InputError(example)
        if numbers:
            family = new_family(result, name, list(map(result.topic_index, numbers)))
            result = result.with_annotations(result.annotations.with_family(family))
        else:
            result = result.with_annotations(result.annotations.without_family(find_family(result, name).name))
    return result


def family_notices(result: Result) -> list[str]:
    """Say of each family that is not as it was named what has become of it."""
    return [family.notice for family in result.families if family.notice]
