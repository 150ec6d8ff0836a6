"""Figures and lists as they appear in sentences."""

from collections.abc import Iterable

MOST_NAMED = 6


def quoted(names: Iterable[str]) -> str:
    every = [f'"{name}"' for name in names]
    more = f", and {len(every) - MOST_NAMED} more" if len(every) > MOST_NAMED else ""
    return ", ".join(every[:MOST_NAMED]) + more


def vertex_count(count: int) -> str:
    return f"{count:,} {'vertex' if count == 1 else 'vertices'}"
