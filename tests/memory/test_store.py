import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from optimus.backbones.clip_files import DEFAULT_CLIP
from optimus.core.errors import InputError, ServiceError
from optimus.core.experience import Lesson, Signs
from optimus.core.goal import Goal
from optimus.memory import index
from optimus.memory.index import Index, Shelf
from optimus.memory.memory import Memory
from optimus.memory.places import FILE


def scribe(path, first, count):
    command = [sys.executable, Path(__file__).with_name("scribe.py"), path, str(first), str(count)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def sql(file, statement):
    with closing(sqlite3.connect(file)) as database, database:
        return database.execute(statement).fetchall()


def whole_lessons(path):
    """Their numbers. Fails if any is there in part."""
    with Memory.open(path, learns=False) as memory:
        stats = memory.stats()
    assert set(stats.sub_goals.values()) == {10}
    assert (stats.clips, stats.frames) == (10 * stats.plans, 20 * stats.plans)
    assert sql(path / FILE, "PRAGMA integrity_check") == [("ok",)]
    return {int(sub_goal.split()[1]) for sub_goal in stats.sub_goals}


def test_kill_9_in_mid_write_loses_nothing_that_was_committed(tmp_path):
    journal, caught = tmp_path / f"{FILE}-journal", 0
    for turn in range(5):
        with scribe(tmp_path, 1000 * turn, 1000) as writer:
            done = [writer.stdout.readline()]
            while not journal.exists() and writer.poll() is None:
                pass
            time.sleep(turn / 2000)
            writer.kill()
            done += writer.stdout.readlines()
        caught += journal.exists()
        assert set(map(int, done)) <= whole_lessons(tmp_path)
    assert caught


def test_writers_at_once_each_add_their_own_and_none_adds_a_lesson_twice(tmp_path):
    writers = [scribe(tmp_path / "new", first, 30) for first in (0, 10, 20, 20)]
    for writer in writers:
        writer.communicate()
    assert [writer.returncode for writer in writers] == [0] * 4
    assert whole_lessons(tmp_path / "new") == set(range(50))


def test_a_frozen_memory_writes_nothing_and_needs_no_right_to(taught, tmp_path):
    taught.export(tmp_path / FILE)
    (tmp_path / FILE).chmod(0o444)
    tmp_path.chmod(0o555)
    before = [path.stat().st_mtime_ns for path in (tmp_path, tmp_path / FILE)]
    with Memory.open(tmp_path, learns=False) as memory:
        assert (memory.learns, memory.name, len(list(memory.cases()))) == (False, taught.name, 4)
        with pytest.raises(InputError, match="frozen"):
            memory.learn(Lesson("1.16.5"))
    assert [path.stat().st_mtime_ns for path in (tmp_path, tmp_path / FILE)] == before
    tmp_path.chmod(0o755)


@pytest.mark.parametrize("learns", [True, False])
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: sql(file, "PRAGMA user_version = 3"), "has format 3, and this Optimus reads up to 2"),
        (lambda file: sql(file, "PRAGMA application_id = 7"), "not an Optimus memory"),
        (lambda file: file.write_text("Dear diary" * 99), "not a database"),
        (lambda file: file.write_bytes(file.read_bytes()[:20_000]), "malformed"),
    ],
)
def test_a_file_that_is_not_ours_is_refused_and_left_alone(tmp_path, spoil, message, learns):
    Memory.open(tmp_path).close()
    spoil(tmp_path / FILE)
    before = (tmp_path / FILE).read_bytes()
    with pytest.raises(InputError, match=message):
        Memory.open(tmp_path, learns=learns)
    assert (tmp_path / FILE).read_bytes() == before


def test_a_full_memory_drops_lookalikes_and_keeps_what_is_rare(memory, store, put):
    random, image = np.random.default_rng(0), bytes(8000)
    distinct, common = random.normal(size=(30, 64)), random.normal(size=64)
    store.set("max_mb", 1)
    put(distinct[:2], "mine oak_log", "replan", image)
    put(distinct[2:], image=image)
    for _ in range(10):
        put(common + random.normal(0, 0.01, (30, 64)), image=image)
        assert memory.file.stat().st_size == memory.stats().bytes <= 1_000_000
    ids = store.database.column("SELECT id FROM clips ORDER BY id")
    assert ids[:30] == list(range(1, 31))
    assert 50 < len(ids) == memory.stats().frames < 100


def test_clustered_search_finds_what_exact_search_does_and_sees_other_writers(memory, put, monkeypatch):
    random = np.random.default_rng(0)
    points = random.normal(size=(4100, 8)) @ random.normal(size=(8, 64))
    stored, queries = points[100:].astype(np.float16), points[:100].astype(np.float16)
    monkeypatch.setattr(index, "EXACT_UP_TO", 1000)
    monkeypatch.setattr(index, "PROBES", 10)
    put(stored)
    clustered, shelf = Index(memory._store.database, DEFAULT_CLIP), Shelf("continue", None, True)
    found = 0
    for query in queries:
        exact = np.argsort(np.square(stored.astype(float) - query).sum(axis=1))[:5] + 1
        found += len(set(exact) & {match.id for match in clustered.nearest(shelf, Signs(), query, 5)})
    assert found >= 0.95 * 500
    put(queries[:1])
    assert clustered.nearest(shelf, Signs(), queries[0], 1)[0].id == 4001


def test_an_export_is_the_same_memory_and_importing_twice_changes_nothing(taught, memory, lesson, tmp_path):
    taught.export(whole := tmp_path / "whole")
    taught.export(light := tmp_path / "light", keyframes_only=True, quality=20)
    with Memory.open(whole, learns=False) as first, Memory.open(light, learns=False) as second:
        assert first.name == taught.name != second.name
        assert second.stats().frames == 16
        assert second.stats().bytes < first.stats().bytes
        assert second.recall(lesson.cases[0].clip) == taught.recall(lesson.cases[0].clip)
        for source in (first, first, second, memory):
            memory.absorb(source)
            assert memory.name == taught.name


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE clips SET verdict = 'maybe' WHERE id = 4",
        "UPDATE clips SET vector = x'0000' WHERE id = 4",
        "UPDATE clips SET context = '7' WHERE id = 4",
        "UPDATE frames SET image = x'00' WHERE clip = 4",
        "DELETE FROM frames WHERE clip = 4",
        "UPDATE plans SET body = '{}'",
        "UPDATE evidence SET body = '['",
    ],
)
def test_one_bad_row_undoes_an_import(taught, memory, tmp_path, change):
    taught.export(file := tmp_path / "export")
    sql(file, change)
    with pytest.raises(InputError, match="Cannot import"), Memory.open(file, learns=False) as spoilt:
        memory.absorb(spoilt)
    assert memory.name == "empty"


@pytest.mark.parametrize(
    ("statement", "use"),
    [
        ("UPDATE plans SET body = '{'", lambda memory: memory.similar_plan("a stick", Goal("stick"))),
        ("UPDATE evidence SET body = '{}'", lambda memory: memory.evidence("1.16.5")),
        ("UPDATE clips SET signs = x'00'", lambda memory: memory.case(1)),
        ("UPDATE frames SET image = 'text'", lambda memory: memory.case(1)),
        ("UPDATE clips SET vector = x'0000'", lambda memory: memory.search("a tree")),
        ("INSERT OR REPLACE INTO settings VALUES ('max_mb', 'lots')", Memory.stats),
    ],
)
def test_a_damaged_row_is_named(taught, tmp_path, statement, use):
    taught.copy_to(tmp_path / FILE)
    sql(tmp_path / FILE, statement)
    with pytest.raises(InputError, match="The memory is damaged"), Memory.open(tmp_path, learns=False) as damaged:
        use(damaged)


def test_a_full_disk_changes_neither_the_memory_nor_an_earlier_export(memory, taught, tmp_path, disk_full_at):
    (export := tmp_path / "export.sqlite").write_text("earlier")
    with pytest.raises(ServiceError), disk_full_at(memory.file.stat().st_size):
        memory.absorb(taught)
    with pytest.raises(ServiceError), disk_full_at(50_000):
        taught.export(export)
    assert (memory.name, export.read_text()) == ("empty", "earlier")
    memory.absorb(taught)
    assert memory.name == taught.name


def test_a_read_only_memory_is_refused_before_it_would_learn(memory, monkeypatch):
    monkeypatch.setattr("os.access", lambda path, mode: path != memory.file)  # no permission holds root back
    with pytest.raises(InputError, match="is read-only"):
        Memory.open(memory.file.parent)
