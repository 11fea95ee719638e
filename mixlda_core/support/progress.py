"""How slow work reports that it is moving."""

from collections.abc import Callable

#: Called with the share done (0 to 1) and a short phrase. It may raise to cancel the work.
Progress = Callable[[float, str], None]


def silent(share: float, phrase: str) -> None:
    """Report to nobody."""


def rough_duration(seconds: float) -> str:
    """Word an estimate of time to one significant figure, such as "about 20 minutes"."""
    if seconds < 4:
        return "a few seconds"
    if seconds < 100:
        amount = seconds
        unit = "seconds"
    elif seconds < 6000:
        amount = seconds / 60
        unit = "minutes"
    else:
        amount = seconds / 3600
        unit = "hours"
    rounded = float(f"{amount:.1g}")
    return f"about {rounded:,.0f} {unit}"
