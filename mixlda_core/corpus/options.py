"""The user's choices about which words are modelled."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class CorpusOptions:
    """How documents become passages and tokens. `None` means "choose for me"."""

    language: str | None = None
    min_count: int | None = None
    passage_words: int | None = None
    pretokenized: bool = False
