"""A small dated collection, in which a railway theme arrives in 1850."""

from dataclasses import replace

import numpy as np

from mixlda_core.corpus import CorpusOptions
from mixlda_core.fitting.streams import StreamPlayer
from mixlda_core.reading.records import Collection, Document
from mixlda_core.stream import StreamSettings, stream_corpus

THEMES = (
    ["ship", "sail", "tide", "mast", "harbour", "anchor", "cargo", "sailor"],
    ["plough", "barn", "wheat", "oxen", "harvest", "meadow", "barley", "hedge"],
    ["railway", "engine", "station", "tunnel", "signal", "carriage", "ticket", "porter"],
)
SETTINGS = StreamSettings(topics=4, batch_size=8, reorder_every=3)
ENGLISH = CorpusOptions(language="en")


def letters():
    """One letter a year from 1800 to 1899. Each ends in a word of its own."""
    random = np.random.default_rng(0)
    documents = []
    for year in range(1800, 1900):
        theme = THEMES[2] if year >= 1850 and year % 3 == 1850 % 3 else THEMES[year % 2]
        own = "q" + "".join(chr(ord("a") + int(digit)) for digit in str(year))
        text = f"The {' and '.join([theme[0], *random.choice(theme, 20)])}. {own.title()}!"
        documents.append(Document(f"letter {year}", (text,), {"year": str(year)}, str(year)))
    return documents


def collection_of(documents):
    return Collection("letters", tuple(documents))


def player_of(documents, options=ENGLISH, **changes):
    return StreamPlayer(stream_corpus(collection_of(documents), options), replace(SETTINGS, **changes))
