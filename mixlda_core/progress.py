"""How slow work reports that it is moving."""

from collections.abc import Callable

#: Called with the share done (0 to 1) and a short phrase. It may raise to cancel the work.
Progress = Callable[[float, str], None]


def silent(share: float, phrase: str) -> None:
    """Report to nobody."""
