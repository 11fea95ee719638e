"""The user's choices about a stream model."""

from dataclasses import dataclass

from mixlda_core.support.errors import InputError
from mixlda_core.support.validation import Checks

#: Each way to choose the words, with its plain name. All but the first are baselines.
VOCABULARIES = {
    "infinite": "infinite vocabulary",
    "first-batch": "the first batch's vocabulary",
    "dictionary": "a dictionary's vocabulary",
    "hashed": "a hashed vocabulary",
}

_CHOICES = {
    "vocabulary": tuple(VOCABULARIES),
    "base_distribution": ("flat", "seen-words", "dictionary"),
    "order": ("date", "file"),
}

#: The smallest and largest value of each number. Whole limits mark a whole number.
LIMITS: dict[str, tuple[float, float]] = {
    "topics": (2, 500),
    "seed": (0, 2**32 - 1),
    "batch_size": (1, 10_000),
    "scale": (0.01, 1e7),
    "truncation": (10, 100_000),
    "reorder_every": (1, 1_000),
    "learning_offset": (0.0, 10_000.0),
    "learning_decay": (0.0, 1.0),
    "learning_floor": (0.0, 1.0),
    "topic_mass": (1.0, 1e9),
    "document_prior": (1e-4, 100.0),
    "sweeps": (2, 1_000),
    "hash_buckets": (2, 10_000_000),
}


@dataclass(frozen=True, kw_only=True)
class StreamSettings:
    """Settings of online LDA with an infinite vocabulary. `LIMITS` bounds each number.

    Attributes:
        topics: K.
        batch_size: Documents, or a corpus's passages, in each update (S).
        scale: The Dirichlet process's scale (A). A larger one makes topics readier to take new words.
        truncation: Words that each topic keeps at a reorder (T).
        reorder_every: Batches between reorders (U).
        learning_offset: tau0 in batch i's learning rate, max(floor, (tau0 + i) ** -kappa).
        learning_decay: kappa.
        learning_floor: The smallest rate. A topic remembers about 1 / floor batches.
        topic_mass: Tokens that an average topic stands for (M), in place of the unknown size of the stream.
        document_prior: The Dirichlet prior on a document's topic shares (a).
        sweeps: Gibbs sweeps over each document; the first half are discarded.
        base_distribution: What weighs a word's count at a reorder (G0): nothing ("flat"), or a model of
            spelling learned from the words that the topics hold ("seen-words") or from `dictionary`.
        vocabulary: "infinite", or a fixed baseline: "first-batch", "dictionary" or "hashed".
        dictionary: Words, spelt as the documents' tokens are.
        hash_buckets: The size of a hashed vocabulary.
        order: How a corpus is played: by "date" or in "file" order.
    """

    topics: int = 10
    seed: int = 0
    batch_size: int = 64
    scale: float = 3000.0
    truncation: int = 5_000
    reorder_every: int = 10
    learning_offset: float = 4.0
    learning_decay: float = 0.6
    learning_floor: float = 0.02
    topic_mass: float = 50_000.0
    document_prior: float = 0.05
    sweeps: int = 10
    base_distribution: str = "flat"
    vocabulary: str = "infinite"
    dictionary: tuple[str, ...] = ()
    hash_buckets: int = 30_000
    order: str = "date"

    def __post_init__(self) -> None:
        check = Checks(self)
        for name, (low, high) in LIMITS.items():
            check.number(name, low, high)
        for name, choices in _CHOICES.items():
            check.choice(name, choices)
        words = self.dictionary
        is_collection = isinstance(words, list | tuple | set | frozenset)
        if not is_collection or not all(isinstance(word, str) for word in words):
            raise InputError("Give the dictionary as a list of words.")
        check.set("dictionary", tuple(sorted(set(words) - {""})))
        if "dictionary" in (self.vocabulary, self.base_distribution) and not self.dictionary:
            raise InputError("The dictionary is empty: give it words, or choose a setting that needs none.")

    @property
    def title(self) -> str:
        """The model's plain name."""
        article = "an " if self.vocabulary == "infinite" else ""
        return f"Online LDA with {article}{VOCABULARIES[self.vocabulary]}"

    def learning_rate(self, update: int) -> float:
        """Return the weight of update i, counted from 1, against all that came before."""
        return max(self.learning_floor, (self.learning_offset + update) ** -self.learning_decay)
