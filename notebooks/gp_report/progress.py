"""One progress bar for terminals and notebooks."""

import sys

from tqdm import tqdm


def progress(total: int, task: str) -> tqdm:
    """A bar that appears only if the work lasts. It is text, so a saved notebook needs no state."""
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # Jupyter paints stderr red
    layout = "{desc} {bar:24} {n}/{total} [{elapsed}]"
    pace = {"delay": 1, "mininterval": 0.5}
    return tqdm(total=total, desc=task, file=stream, leave=False, bar_format=layout, **pace)
