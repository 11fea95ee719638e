"""What sets a model apart from the one that it was made from, in a phrase."""

from mixlda_core.result import Result

_LISTED = 8


def _spelled(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(str, value[:_LISTED])) + " …" * (len(value) > _LISTED) or "none"
    return (
        "automatic" if value is None else {True: "on", False: "off"}[value] if isinstance(value, bool) else str(value)
    )


def _differences(old: object, new: object) -> list[str]:
    before = vars(old)
    return [
        f"{name.replace('_', ' ')}: {_spelled(before[name])} → {_spelled(value)}"
        if not isinstance(value, dict)
        else f"other {name.replace('_', ' ')}"
        for name, value in vars(new).items()
        if value != before[name]
    ]


def describe_change(old: Result, new: Result) -> str:
    if type(old.settings) is not type(new.settings):
        return new.settings.title
    changes = _differences(old.settings, new.settings) + _differences(old.corpus.options, new.corpus.options)
    phrase = "; ".join(changes) or "fitted again"
    return phrase[0].upper() + phrase[1:]
