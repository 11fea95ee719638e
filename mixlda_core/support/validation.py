"""The checks that every record of settings shares. Each leaves a plain Python value, which JSON can hold."""

from collections.abc import Collection
from numbers import Real
from typing import Any

from mixlda_core.support.errors import InputError

_SWITCHES = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def checked_number(name: str, value: Any, low: float, high: float | None = None) -> Any:
    """Return a number that lies from `low` to `high`, and refuse anything else.

    It is an int if `low` is one, and else a float. NumPy's numbers are taken too.
    """
    whole = isinstance(low, int)
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    in_range = is_number and low <= value < float("inf") and (high is None or value <= high)
    if not in_range or (whole and value % 1):
        kind = "a whole number" if whole else "a number"
        span = f"of {low:,.10g} or more" if high is None else f"from {low:,.10g} to {high:,.10g}"
        shown = repr(value) if isinstance(value, str) else value
        raise InputError(f"Set {_plain(name)} to {kind} {span}, not {shown}.")
    return int(value) if whole else float(value)


def as_tuple(values: str | tuple[str, ...]) -> tuple[str, ...]:
    """Return the values as a tuple, splitting a string such as "en,es" at its commas."""
    if isinstance(values, str):
        return tuple(part.strip() for part in values.split(",")) if values.strip() else ()
    return tuple(values)


class Checks:
    """Checks a frozen record's fields in place. None passes where it is the field's default."""

    def __init__(self, record: Any) -> None:
        self._record = record

    def number(self, name: str, low: float, high: float | None = None) -> None:
        """Require a field to be a number from `low` to `high`, and a whole one if `low` is an int."""
        if self._is_given(name):
            self.set(name, checked_number(name, getattr(self._record, name), low, high))

    def choice(self, name: str, choices: Collection[str]) -> None:
        """Require a field to be one of `choices`, in any letter case, and store it in lower case."""
        if self._is_given(name):
            value = getattr(self._record, name)
            if (choice := str(value).strip().lower()) not in choices:
                raise InputError(f"There is no {_plain(name)} '{value}'. Choose {', '.join(choices)}.")
            self.set(name, choice)

    def switches(self, *names: str) -> None:
        """Turn fields into True or False, also from 1 and 0 or from words such as "no".

        Any text but "" would otherwise count as true.
        """
        for name in filter(self._is_given, names):
            value = getattr(self._record, name)
            if (switch := _SWITCHES.get(str(value or False).strip().lower())) is None:
                raise InputError(f"Set {_plain(name)} to True or False, not '{value}'.")
            self.set(name, switch)

    def tuples(self, *names: str) -> None:
        """Turn lists, and texts with commas, into tuples."""
        for name in names:
            self.set(name, as_tuple(getattr(self._record, name)))

    def set(self, name: str, value: object) -> None:
        """Store a value in a field, although the record is frozen."""
        object.__setattr__(self._record, name, value)

    def _is_given(self, name: str) -> bool:
        return getattr(self._record, name) is not None or getattr(type(self._record), name) is not None


def _plain(name: str) -> str:
    return name.replace("_", " ")
