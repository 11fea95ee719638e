"""What the user chooses about a Gibbs run."""

import math
from dataclasses import dataclass, replace

from mixlda_core.gibbs.presets import PRESETS
from mixlda_core.gibbs.themes import Theme, checked_themes, parse_theme
from mixlda_core.support.errors import InputError
from mixlda_core.support.validation import Checks

MAX_TOPICS = 500
MAX_SWEEPS = 100_000
MAX_DIMENSIONS = 1024
MAX_SEED = 2**32 - 1
MAX_CONSENSUS_RUNS = 50
#: The number of runs to recommend for consensus topics.
CONSENSUS_RUNS = 24

MODEL_TITLES = {
    "adap": "Adaptive mix (ADAP)",
    "disc": "Counts only (DISC)",
    "gaus": "Embeddings only (GAUS)",
    "smix": "Fixed mix (SMIX)",
}
ENGINES = ("fast", "exact")
#: The smallest and largest value of each number. Whole limits mark a whole number.
_LIMITS: dict[str, tuple[float, float]] = {
    "topics": (2, MAX_TOPICS),
    "seed": (0, MAX_SEED),
    "dimensions": (1, MAX_DIMENSIONS),
    "consensus_runs": (1, MAX_CONSENSUS_RUNS),
    "count_weight": (0.0, 1.0),
    "sweeps": (1, MAX_SWEEPS),
    "refresh_every": (1, 1000),
    "passage_prior": (0.0001, 100.0),
    "word_prior": (0.0001, 100.0),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A model and how to sample it. A field left at None takes the preset's value.

    Attributes:
        model: "adap", "disc", "gaus" or "smix".
        topics: The number of topics (K).
        sweeps: How often every token's topic is redrawn.
        seed: The same corpus, settings and seed give the same result.
        preset: "guided" starts from clusters of passages and keeps leaning towards them. "themes" does so too,
            gives the common words a topic of their own, and thins each work's own words. "random" and "paper"
            start at random, the latter with the paper's priors.
        engine: "fast", or "exact" for the paper's Algorithm 1.
        embeddings: "auto", "english", "english-encoder", "corpus", "multilingual", a path, or "en=PATH,es=PATH".
        dimensions: Principal components kept (M); fewer if the vectors have fewer.
        passage_prior: η, the count that every topic has in every passage beforehand.
        word_prior: λ, the count that every word has in every topic beforehand.
        count_weight: SMIX's π.
        bounded_degrees: Rescale the topics' degrees of freedom to 1..30 (the paper's appendix B).
        refresh_every: Sweeps between the fast engine's refreshes of its Gaussians.
        consensus_runs: Above 1, so many runs are done first, and the model starts from the topics that recur.
        themes: Seeded themes, which become the first topics: "Label: word, word" for each, or a mapping.
    """

    model: str = "adap"
    topics: int = 20
    sweeps: int | None = None
    seed: int = 0
    preset: str = "themes"
    engine: str = "fast"
    embeddings: str = "auto"
    dimensions: int = 24
    passage_prior: float | None = None
    word_prior: float | None = None
    count_weight: float = 0.5
    bounded_degrees: bool = True
    refresh_every: int | None = None
    consensus_runs: int = 1
    themes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check = Checks(self)
        check.choice("model", MODEL_TITLES)
        check.choice("preset", PRESETS)
        check.choice("engine", ENGINES)
        check.set("embeddings", str(self.embeddings))
        for name, (low, high) in _LIMITS.items():
            check.number(name, low, high)
        check.switches("bounded_degrees")
        check.set("themes", checked_themes(() if self.themes is None else self.themes))
        if len(self.themes) > self.topics:
            raise InputError(
                f"There are {len(self.themes)} themes, but only {self.topics} topics. Ask for {len(self.themes)} "
                "topics or more, so that some stay free."
            )
        if self.themes and not self.is_guided:
            raise InputError(f"Seeded themes need the preset 'themes' or 'guided': '{self.preset}' starts at random.")

    @property
    def title(self) -> str:
        """The model's plain name."""
        title = MODEL_TITLES[self.model]
        return f"{title}, consensus of {self.consensus_runs} runs" if self.consensus_runs > 1 else title

    @property
    def needs_embeddings(self) -> bool:
        """Whether the model or its start uses word vectors."""
        return self.model != "disc" or self.is_guided

    @property
    def is_guided(self) -> bool:
        """Whether the run starts from clusters of passages."""
        return PRESETS[self.preset].guided

    @property
    def has_common_topic(self) -> bool:
        """Whether one more topic takes the common words."""
        return PRESETS[self.preset].common_topic

    @property
    def thins_by_default(self) -> bool:
        """Whether each work's own words are thinned where the user has not chosen."""
        return PRESETS[self.preset].thinning

    @property
    def sampled_topics(self) -> int:
        """The number of topics, with the common one."""
        return self.topics + self.has_common_topic

    @property
    def seeded(self) -> tuple[Theme, ...]:
        """The seeded themes, parsed."""
        return tuple(map(parse_theme, self.themes))

    @property
    def planned_sweeps(self) -> int:
        """The sweeps of the fit: the user's, or else the preset's."""
        return self.sweeps or PRESETS[self.preset].sweeps

    @property
    def refresh_interval(self) -> int:
        """The sweeps between refreshes: the user's, or else the preset's."""
        return self.refresh_every or PRESETS[self.preset].refresh_every

    @property
    def priors(self) -> tuple[float, float]:
        """The passage prior η and the word prior λ: the user's, or else the preset's."""
        preset = PRESETS[self.preset]
        return self.passage_prior or preset.passage_prior, self.word_prior or preset.word_prior

    @property
    def fixed_weight(self) -> float:
        """The model's constant π, or NaN for ADAP."""
        return {"disc": 1.0, "gaus": 0.0, "smix": self.count_weight}.get(self.model, math.nan)

    def resolved(self) -> "Settings":
        """Return the same settings with the preset's values written out, as results and projects keep them."""
        passage_prior, word_prior = self.priors
        return replace(
            self,
            sweeps=self.planned_sweeps,
            passage_prior=passage_prior,
            word_prior=word_prior,
            refresh_every=self.refresh_interval,
        )
