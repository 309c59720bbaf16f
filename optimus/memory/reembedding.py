"""Brings a store's vectors over to another CLIP model."""

from optimus.memory.embedding import Embedder
from optimus.memory.store import Store

BATCH = 32


def is_embedded_by(model: str, store: Store) -> bool:
    return model == store.clip_model and not _stale(store, model)


def reembed(store: Store, model: str) -> None:
    """Each batch is committed, and each row names its model, so the next opening carries on after an interruption."""
    embedder = Embedder(model)
    if model != store.clip_model:
        embedder.encoder()  # one that cannot be loaded must not become the memory's
        store.set("clip_model", model)
    while ids := _stale(store, model):
        rows = list(filter(None, map(store.clip, ids)))
        vectors = embedder.of_images([row.images for row in rows])
        with store.database.transaction():
            for row, vector in zip(rows, vectors, strict=True):
                sql = "UPDATE clips SET model = ?, vector = ? WHERE key = ?"
                store.database.query(sql, model, vector.tobytes(), row.key)


def _stale(store: Store, model: str) -> list[int]:
    sql = "SELECT id FROM clips WHERE model < ?1 OR model > ?1 LIMIT ?2"  # unlike !=, this can use the index
    return store.database.column(sql, model, BATCH)
