"""How slow work reports that it is moving."""

from collections.abc import Callable

#: Called with the share done (0 to 1) and a short phrase. It may raise to cancel the work.
Progress = Callable[[float, str], None]


def silent(share: float, phrase: str) -> None:
    """Report to nobody."""


def rough_duration(seconds: float) -> str:
    """An estimate, worded no more precisely than it is known."""
    if seconds < 4:
        return "a few seconds"
    unit, length = ("seconds", 1) if seconds < 100 else ("minutes", 60) if seconds < 6000 else ("hours", 3600)
    return f"about {float(f'{seconds / length:.1g}'):,.0f} {unit}"
