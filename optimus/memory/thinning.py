"""Keeps a store within its size by dropping the clips that add least."""

import math

import numpy as np

from optimus.memory.database import Database
from optimus.memory.index import Points, points_of

SLACK = 0.02  # of the limit, freed beyond it, so that the next lesson does not start all this again
SAMPLE = 2048  # clips compared at a time
MOST = 0.25  # of them dropped at a time
CROWDED = """
    SELECT model, verdict, sub_goal, predicament FROM clips GROUP BY 1, 2, 3, 4 ORDER BY count(*) DESC, min(id) LIMIT 1
"""


def thin(database: Database, limit: int) -> None:
    """The commonest kind of case goes first, so that rare failures last."""
    if database.size <= limit:
        return
    while (excess := database.size - limit * (1 - SLACK)) > 0 and (kinds := database.query(CROWDED)):
        where = "model = ? AND verdict = ? AND sub_goal = ? AND predicament IS ?"
        ids = database.column(f"SELECT id FROM clips WHERE {where} ORDER BY id", *kinds[0])
        sample = sorted(np.random.default_rng(len(ids)).permutation(ids)[:SAMPLE].tolist())
        rows = [database.query("SELECT signs, vector FROM clips WHERE id = ?", id)[0] for id in sample]
        needed = excess / database.size * database.value("SELECT count(*) FROM clips")
        for place in _most_redundant(points_of(rows), math.ceil(min(needed, len(sample) * MOST))):
            database.query("DELETE FROM clips WHERE id = ?", sample[place])


def _most_redundant(points: Points, count: int) -> list[int]:
    """Those closest to a later one. Of twins, only the older is."""
    squares = np.square(points).sum(axis=1)
    distances = squares[:, None] + squares - 2 * points @ points.T
    distances[np.tril_indices(len(points))] = np.inf
    return list(np.argsort(distances.min(axis=1), kind="stable")[:count])
