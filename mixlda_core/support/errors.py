"""The one exception that users are meant to see."""


class InputError(ValueError):
    """Bad input or settings. The message is one plain line that names the cause and what to change."""
