"""The peers' test errors. They take an hour and never change, so they are kept on disk."""

from contextlib import suppress
from pathlib import Path

import numpy as np
from joblib import Memory

from benchmarks.public_tables import load, splits, with_categories
from benchmarks.table_peers import PEERS

memory = Memory(Path(__file__).parents[2] / ".benchmark_cache", verbose=0)


@memory.cache
def peer_error(peer, name, formula):
    x, y = load(name, formula)
    x, errors = with_categories(x), []
    for train, test in splits(len(y)):
        _, means = PEERS[peer](x.iloc[train], y.iloc[train], x.iloc[test])
        errors.extend((y.to_numpy()[test] - means) ** 2)
    return np.mean(errors)


def peer_errors(name, formula):
    """NaN for a peer that cannot be had."""
    errors = dict.fromkeys(PEERS, np.nan)
    for peer in PEERS:
        with suppress(ImportError):
            errors[peer] = peer_error(peer, name, formula)
    return list(errors.values())
