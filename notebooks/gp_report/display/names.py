"""Users' names where space is short, or where they are written from right to left."""

import re
from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix
from unicodedata import bidirectional

from .style import short

LEFT_TO_RIGHT = "\N{LEFT-TO-RIGHT MARK}"
CONTEXT = 2  # characters kept before the first that differs


def shortened(names: Sequence[str], limit: float) -> list[str]:
    """Each cut to fit. Those that would then be alike keep the part in which they differ."""
    cut = [short(name, limit) for name in names]
    for label in (label for label, count in Counter(cut).items() if count > 1):
        alike = [i for i, other in enumerate(cut) if other == label]
        start = max(len(commonprefix([names[i] for i in alike])) - CONTEXT, 0)
        for i in alike:
            cut[i] = "…" * bool(start) + short(names[i][start:], limit - 1)
    counts = Counter(cut)
    return [
        label if counts[label] == 1 else f"{short(label, limit - 4)} ({i + 1})"
        for i, label in enumerate(cut)
    ]


def in_order(text: str) -> str:
    """With only punctuation between them, right-to-left names would join up and swap places."""
    if text.isascii() or not any(bidirectional(letter) in ("R", "AL") for letter in text):
        return text
    return LEFT_TO_RIGHT + re.sub(r" [×=(]|[,;:.] ", rf"{LEFT_TO_RIGHT}\g<0>", text)
