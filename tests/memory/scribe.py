"""Writes lessons into a memory until it is done or killed: `scribe.py DIRECTORY FIRST COUNT`."""

import sys
from pathlib import Path

from optimus.backbones.clip_files import DEFAULT_CLIP
from optimus.memory.places import database_at
from optimus.memory.rows import ClipRow, PlanRow, Rows, digest
from optimus.memory.store import Store

store, first = Store(database_at(Path(sys.argv[1]), writes=True)), int(sys.argv[2])
store.database.query("PRAGMA cache_size = 2")  # so that the file itself is half written for most of the time
for number in range(first, first + int(sys.argv[3])):
    facts = f"mine {number}", "continue", None, True, "{}", bytes(48), DEFAULT_CLIP, bytes(1024), (bytes(9000),) * 2
    clips = [ClipRow(digest(number, place), *facts) for place in range(10)]
    store.take(digest(number), Rows(clips, [PlanRow(digest(number), str(number), True, "{}")]))
    print(number, flush=True)
