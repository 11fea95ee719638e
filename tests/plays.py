"""A model of 24 made-up plays with six speakers each, whose topic shares are planted."""

from dataclasses import replace
from functools import cache

import numpy as np

from mixlda_core import Settings, fit
from tests.support import planted, with_documents, with_fitted


@cache
def plays():
    """Women in comedies have more of the first topic. In tragedies the second rises. Each play has its own bent."""
    result = fit(planted(4, 144, 20), Settings(model="disc", preset="random", topics=4, sweeps=5))

    def speaker(number, document):
        play, year = number // 6, str(1752 + 4 * (number // 6))
        metadata = {
            "work": f"play{play}",
            "title": f"Title {play}",
            "author": f"Author {play // 3}",
            "date": year,
            "genre": ("Comedy", "Tragedy")[play % 2],
            "speaker": f"Speaker {number}",
            "sex": ("FEMALE", "MALE")[number % 2],
        }
        places = ((0, "Act 1, Scene 1"), (30, "Act 1, Scene 2"), (60, "Act 2, Scene 1"))
        return replace(document, id=f"play{play}#s{number}", metadata=metadata, date=year, places=places)

    random, play, is_woman = np.random.default_rng(0), np.arange(144) // 6, np.arange(144) % 2 == 0
    weights = random.uniform(4, 7, (24, 4))[play] + random.uniform(0, 1, (144, 4))
    weights[:, 0] += 5 * (is_woman & (play % 2 == 0))
    weights[:, 1] += 0.5 * play * (play % 2)
    return with_fitted(with_documents(result, speaker), passage_counts=weights.astype(np.float32))
