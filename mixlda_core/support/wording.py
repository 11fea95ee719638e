"""Small pieces of the sentences that users read."""


def plural(noun: str) -> str:
    """Return the plural of a noun that takes s, or es after an s."""
    return f"{noun}es" if noun.endswith("s") else f"{noun}s"


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, such as "1 page" or "1,200 pages"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {plural(noun)}"
