"""Write and follow links that carry a sample, settings and seed, so that all who follow one get the same topics."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any
from urllib.parse import urlencode

from mixlda_core.corpus import CorpusOptions
from mixlda_core.gibbs.settings import Settings
from mixlda_core.reading.samples import samples
from mixlda_core.support.errors import InputError
from mixlda_ui.state import loading
from mixlda_ui.state.sources import Sources
from mixlda_ui.state.workspace import Workspace

#: A value of each setting's type.
_EXAMPLES = asdict(Settings().resolved())


def link_query(space: Workspace) -> str:
    """Write a link's query: the sample, model, number of topics and seed, and any setting that is not the default."""
    defaults = asdict(Settings())
    chosen = {
        name: "\n".join(value) if isinstance(value, tuple) else value
        for name, value in asdict(space.settings).items()
        if value != defaults[name] or name in ("model", "topics", "seed")
    }
    sample = {"sample": space.sample} if space.sample else {}
    return urlencode(sample | chosen)


def _value(name: str, text: str) -> Any:
    kind = type(_EXAMPLES[name])
    if kind is tuple:
        return tuple(filter(str.strip, text.splitlines()))
    try:
        return {"true": True, "false": False}[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        raise InputError(f"The link's {name.replace('_', ' ')} cannot be '{text}'.") from None


def follow_link(space: Workspace, query: Mapping[str, str]) -> None:
    """Take the settings that a link's query gives, and start to load its sample.

    Settings that the link leaves out take their defaults, not the visitor's earlier choices.
    """
    chosen = {name: _value(name, text) for name, text in query.items() if name in _EXAMPLES}
    sample = query.get("sample")
    if sample and sample not in {each.name for each in samples()}:
        raise InputError(f"The link names a sample, '{sample}', that does not exist.")
    if chosen:
        space.settings = replace(Settings(topics=space.settings.topics), **chosen)
    if sample:
        if space.sample != sample or space.word_choices != CorpusOptions():
            space.ask_for(Sources(sample=sample, is_lent=True))
        loading.load_sample(space, sample, **chosen)
