"""The presets: named choices of a start, priors and a number of sweeps. Code reads their fields, never their names."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Preset:
    """How a run starts, and the values of the settings that the user leaves out.

    Attributes:
        sweeps: The default preset starts near its end, and its topics score no better after 150 sweeps than after 40.
        guided: Start from clusters of the passages' meanings, and keep leaning towards them.
        common_topic: Give the words that go with every topic a topic of their own.
        thinning: Thin each work's own words, unless the user has chosen.
        refresh_every: A guided run's topics move less than a random start's, so its Gaussians stay good for longer.
    """

    title: str
    sweeps: int
    passage_prior: float
    word_prior: float = 0.01
    refresh_every: int = 10
    guided: bool = False
    common_topic: bool = False
    thinning: bool = False


PRESETS = {
    "themes": Preset(
        title="Themes", sweeps=60, passage_prior=0.02, refresh_every=25, guided=True, common_topic=True, thinning=True
    ),
    "guided": Preset(title="Guided by meaning", sweeps=300, passage_prior=0.02, refresh_every=25, guided=True),
    "random": Preset(title="Random start", sweeps=300, passage_prior=0.1),
    "paper": Preset(title="As in the paper", sweeps=100, passage_prior=1.0),
}
