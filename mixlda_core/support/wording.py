"""Small pieces of the sentences that users read."""


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, such as "1 page" or "1,200 pages". The plural must end in a plain s."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
