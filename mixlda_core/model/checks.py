"""The record of whether each topic holds in texts that its model never saw. docs/checks.md has the method."""

from dataclasses import dataclass

#: A topic holds if its words meet by more than so many standard deviations above chance,
LEAST_Z = 2.0
#: and so many times as often, which the unevenness of a large corpus does not give by itself,
LEAST_RATIO = 1.15
#: and this share of its key words come back in the models of the halves.
LEAST_RECURRENCE = 0.25


@dataclass(frozen=True)
class TopicCheck:
    """The evidence on one topic, from its counterparts in models of half of the texts.

    Attributes:
        z: The median excess, in standard deviations, of the meetings of a counterpart's key words in the other half.
        ratio: Those meetings over the ones that chance would give, all halves together.
        recurrence: The mean share of its own key words that a counterpart has.
        recurring_words: Its key words that most counterparts have.
    """

    z: float = 0.0
    ratio: float = 0.0
    recurrence: float = 0.0
    recurring_words: tuple[str, ...] = ()

    @property
    def words_meet(self) -> bool:
        """Whether its counterparts' words meet in unseen texts more than chance would explain."""
        return self.z > LEAST_Z and self.ratio >= LEAST_RATIO

    @property
    def words_recur(self) -> bool:
        """Whether the models of the halves find enough of its words together."""
        return self.recurrence >= LEAST_RECURRENCE

    @property
    def holds(self) -> bool:
        """Whether the texts bear the topic out. If not, it is unclear, which is not to say false."""
        return self.words_meet and self.words_recur

    @property
    def verdict(self) -> str:
        """The verdict, as cards and tables word it."""
        return "holds" if self.holds else "unclear"


@dataclass(frozen=True)
class TopicChecks:
    """The checks of all of a model's topics.

    Attributes:
        halves: How many halves were fitted; 0 if there is too little text to halve.
        dealt: What was dealt into the halves, such as "works".
        units: How many of those there were.
        sweeps: The sweeps of each half's model.
        words: How many of a topic's key words were checked, in each language.
    """

    topics: tuple[TopicCheck, ...]
    halves: int
    dealt: str
    units: int
    sweeps: int
    words: int

    @property
    def holding(self) -> int:
        """How many topics hold."""
        return sum(check.holds for check in self.topics)
