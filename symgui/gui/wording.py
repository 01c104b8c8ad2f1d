"""Counts and lists in messages."""

from collections.abc import Iterable

_MOST_LISTED = 5


def counted(count: int, noun: str) -> str:
    """Such as "1 face" or "1,200 faces"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], separator: str = ", ") -> str:
    """The first few, and how many more there are."""
    first = list(dict.fromkeys(items))
    more = len(first) - _MOST_LISTED
    return separator.join(first[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")
