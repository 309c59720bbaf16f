import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from optimus.backbones import sentences
from optimus.core.errors import InputError, ServiceError
from optimus.core.experience import Evidence, Lesson
from optimus.core.skill import COMPILED, SkillRun
from optimus.memory import database
from optimus.memory import store as limits
from optimus.memory.library import FAILURES_TO_RETIRE
from optimus.memory.memory import Memory
from optimus.memory.places import FILE, STARTER
from optimus.memory.rows import digest
from optimus.memory.shape import shape
from optimus.skills.source import read_skill

WIN, LOSS = (True, 1000), (False, 3000)
RELEASED_NAME = "80fe1f493a76"  # the starter's fingerprint
episodes = count()


def skill(name, body=None, goal=None, description=None):
    return read_skill(f"def {name}(count=1):\n    {body or f'mine({name!r})'}", COMPILED, goal, description)


LOG = skill("get_log", 'mine("log", count)', "log", "Chop trees for logs.")
FASTER = skill("get_log", 'chop("log", count)', "log", "Chop trees with an axe.")
TWIN = read_skill('def timber(n=1):\n    """Fell trees."""\n    mine("log", n)  # any', "hf/some/model", "log")
BEEF = skill("get_beef", goal="beef", description="Hunt cows for beef.")


def play(memory, skill, *results):
    memory.learn(Lesson(f"game {next(episodes)}", skill_runs=tuple(SkillRun(skill.key, *each) for each in results)))


def record(entries):
    return [(each.skill, each.version, each.standing, each.runs, each.successes, each.mean_ticks) for each in entries]


def standings(memory, name="get_log"):
    return [entry.standing for entry in memory.skills.versions(name)]


def sql(file, statement):
    with closing(sqlite3.connect(file)) as connection, connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def library(memory):
    assert memory.skills.add(LOG, None).outcome == memory.skills.add(BEEF, None).outcome == "new"
    return memory.skills


def test_skills_and_their_records_are_there_after_a_restart(memory, library):
    play(memory, LOG, (True, 100), LOSS, (True, 200))
    with Memory.open(memory.file, learns=False) as again:
        assert record(again.skills.entries()) == [(BEEF, 1, "live", 0, 0, None), (LOG, 1, "live", 3, 2, 150)]
        assert (again.skills.get("get_log"), again.skills.get("fly"), again.stats().skills) == (LOG, None, 2)
        assert again.skills.search("I need some wood") == [LOG, BEEF]
        assert again.skills.search("steak", 1) == [BEEF]
        with pytest.raises(InputError, match="frozen"):
            again.skills.add(TWIN, None)


@pytest.mark.parametrize(
    ("new", "old", "retired", "replaces"),
    [
        ([WIN, WIN], [WIN, WIN], False, True),
        ([WIN, LOSS], [WIN, WIN], False, False),
        ([WIN, (True, 1400)], [WIN, WIN], False, True),
        ([WIN, (True, 1600)], [WIN, WIN], False, False),
        ([WIN, (True, 9000)], [WIN, LOSS], False, True),
        ([LOSS, (True, 9000)], [WIN, LOSS], False, False),
        ([LOSS, LOSS], [LOSS, LOSS], False, False),
        ([LOSS, LOSS], [LOSS, LOSS], True, True),
        ([LOSS, LOSS], [WIN, LOSS], True, False),
    ],
)
def test_a_version_takes_over_only_by_doing_as_well(memory, library, new, old, retired, replaces):
    play(memory, LOG, *[LOSS] * FAILURES_TO_RETIRE * retired)
    admission = library.add(FASTER, {FASTER: new, LOG: old}.get)
    assert (admission.outcome, admission.skill) == (("replaced", FASTER) if replaces else ("rejected", LOG))
    assert library.get("get_log") == admission.skill
    assert standings(memory) == (["replaced", "live"] if replaces else ["retired" if retired else "live", "rejected"])


def test_a_version_waits_for_a_trial_and_an_old_one_can_win_its_place_back(memory, library):
    assert (library.add(FASTER, None).outcome, standings(memory)) == ("rejected", ["live", "untried"])
    assert FASTER not in library.search("axe")
    library.add(FASTER, lambda _: [WIN])
    assert (library.search("axe", 1), library.obtaining(["log"])) == ([FASTER], [FASTER])
    assert (library.add(LOG, lambda _: [WIN]).outcome, standings(memory)) == ("replaced", ["live", "replaced"])


def test_others_may_write_during_a_trial_and_the_new_rival_is_tried_too(memory, library):
    rival, tried = skill("get_log", "explore()"), []

    def trial(skill):
        if not tried:
            with Memory.open(memory.file.parent) as other:
                other.skills.add(rival, lambda _: [WIN])
        tried.append(skill)
        return [(True, 1) if skill == rival else WIN]

    assert library.add(FASTER, trial).skill == rival
    assert standings(memory) == ["replaced", "live", "rejected"]


def test_a_duplicate_can_be_called_but_is_not_offered_and_shares_its_record(memory, library):
    name = memory.name
    assert (library.add(LOG, None).outcome, memory.name) == ("duplicate", name)
    reworded = skill("get_log", 'mine("log", count)', "log", "Punch trees.")
    for duplicate in (TWIN, reworded):
        admission = library.add(duplicate, None)
        assert (admission.outcome, admission.skill) == ("duplicate", LOG)
        play(memory, duplicate, WIN)
    assert (library.get("timber"), "timber" in library, len(library)) == (TWIN, True, 2)
    assert (library.search("Fell trees."), library.obtaining({"log"})) == ([LOG, BEEF], [LOG])
    assert record(library.entries())[1:] == [(LOG, 1, "live", 2, 2, 1000)]
    library.add(FASTER, lambda _: [WIN])
    assert library.obtaining({"log"}) == [TWIN, FASTER]


@given(st.lists(st.from_regex(r"\A[a-h]{1,3}_\Z"), min_size=5, max_size=5, unique=True))
@settings(max_examples=20)
def test_no_choice_of_names_changes_a_shape(names):
    source = "{0} = 2\ndef {1}({2}):\n    for {3} in range({2}): mine({3}, count={0})\ndef {4}(): {1}({2}=1)"
    assert shape(source.format(*names)) == shape(source.format(*"vwxyz"))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('mine("log")', 'mine("dirt")'),
        ('mine("log")', 'craft("log")'),
        ("mine(a, b)", "mine(b, a)"),
        ("mine(a=1)", "mine(b=1)"),
        ("min(a, b)", "max(a, b)"),
    ],
)
def test_code_that_differs_has_another_shape(one, other):
    assert shape(f"def f(a=1, b=2): {one}") != shape(f"def f(a=1, b=2): {other}")


def test_a_skill_that_keeps_failing_retires_until_it_succeeds(memory, library):
    play(memory, LOG, *[WIN] * 9, *[LOSS] * (FAILURES_TO_RETIRE - 1))
    assert library.obtaining({"log"}) == [LOG]
    play(memory, LOG, LOSS)
    assert (library.obtaining({"log"}), library.search("log"), standings(memory)) == ([], [BEEF], ["retired"])
    assert library.callees(skill("build", "get_log()")) == [LOG]
    play(memory, LOG, WIN)
    assert standings(memory) == ["live"]


def test_the_best_record_is_offered_first(memory, library):
    slow, quick, untried = (skill(name, goal="oak_log") for name in ("slow", "quick", "untried"))
    for each, results in ((untried, []), (slow, [WIN]), (quick, [(True, 10)]), (LOG, [LOSS])):
        library.add(each, None)
        play(memory, each, *results)
    assert library.obtaining({"log", "oak_log"}) == [quick, slow, untried, LOG]


def test_callees_are_followed_through_cycles(library):
    ping, pong = skill("ping", "pong(); fly()"), skill("pong", "ping(); get_log()")
    library.add(ping, None), library.add(pong, None)
    assert library.callees(ping) == library.callees(skill("ping", "pong()")) == [pong, LOG]


def test_runs_are_taken_once_and_only_the_latest_are_kept(memory, library, store):
    for _ in range(2):
        memory.learn(Lesson("1.16.5", skill_runs=(SkillRun(LOG.key, *WIN),) * 2))
    assert library.versions("get_log")[0].runs == 2
    play(memory, BEEF, *[LOSS] * 50, *[WIN] * limits.RUNS_KEPT)
    assert library.versions("get_beef")[0].successes == library.versions("get_beef")[0].runs == limits.RUNS_KEPT
    memory.learn(Lesson("1.16.5", skill_runs=tuple(SkillRun(digest(n), *WIN) for n in range(1500))))
    assert store.count("skill_runs") == 2 + limits.RUNS_KEPT + limits.STRAY_RUNS_KEPT


def test_a_lesson_without_runs_has_the_key_that_format_1_gave_it(memory, store):
    evidence = (Evidence("mine", "dirt", 1),)
    memory.learn(Lesson("1.16.5", evidence=evidence))
    assert store.has_taken(digest("1.16.5", (), evidence))


def test_what_is_learned_aside_counts_once_it_is_absorbed(memory, library):
    aside, name = memory.learning_aside(), memory.name
    play(aside, LOG, WIN)
    aside.skills.add(dirt := skill("get_dirt"), None)
    assert (aside.skills.get("get_log"), memory.name) == (LOG, name)
    memory.absorb(Memory.from_bytes(aside.hand_in()))
    assert (library.versions("get_log")[0].runs, library.get("get_dirt")) == (1, dirt)


def test_copies_carry_skills_and_an_import_never_overwrites_a_live_one(memory, library, tmp_path):
    library.add(FASTER, lambda _: [WIN])
    play(memory, FASTER, WIN)
    memory.export(tmp_path / "export")
    memory.copy_to(tmp_path / "copy")
    for file in ("export", "copy"):
        with Memory.open(tmp_path / file, learns=False) as copy:
            assert (copy.name, copy.skills.versions("get_log")) == (memory.name, library.versions("get_log"))
    with Memory.open(tmp_path / "other") as other:
        other.skills.add(own := skill("get_log", "explore()"), None)
        other.absorb(memory), other.absorb(memory)
        assert (other.skills.get("get_log"), other.skills.search("steak", 1)) == (own, [BEEF])
        assert record(other.skills.versions("get_log"))[2] == (FASTER, 3, "untried", 1, 1, 1000)


@pytest.mark.parametrize(
    "spoil",
    [
        "UPDATE skills SET body = json_set(body, '$.name', '../up')",
        "UPDATE skills SET body = json_set(body, '$.source', 'def (')",
        "UPDATE skills SET body = '[]'",
        "UPDATE skills SET state = 'best'",
        "UPDATE skills SET vector = x'007e'",
        "UPDATE skill_runs SET ticks = -1",
    ],
)
def test_a_spoiled_skill_undoes_the_whole_import(memory, library, tmp_path, spoil):
    play(memory, LOG, WIN)
    sql(memory.file, spoil)
    with Memory.open(tmp_path / "other") as other:
        with pytest.raises(InputError, match="Cannot import"):
            other.absorb(memory)
        assert other.name == "empty"


def test_a_misspelled_request_is_found_by_its_letters(library):
    assert library.search("") != []
    for name in ("getTerracotta", "get_cactus", "get_bread", "get_map"):
        library.add(skill(name), None)
    assert library.search("teracota", 1)[0].name == "getTerracotta"
    assert len(library.search("日本語 \ud800" * 1000)) == 5


def test_vectors_of_another_model_are_not_trusted(memory, library):
    sql(memory.file, "UPDATE skills SET model = 'other', vector = (SELECT vector FROM skills WHERE id = 1)")
    assert library.search("steak", 1) == [BEEF]


def test_no_model_is_loaded_to_list_or_offer_skills(memory, library):
    code = f"""
import sys
from optimus.memory.memory import Memory
skills = Memory.open({str(memory.file)!r}, learns=False).skills
assert skills.entries() and skills.obtaining(["log"]) and not Memory.starter().skills.search("log")
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)


def test_a_model_that_cannot_be_had_is_named_and_nothing_is_stored(memory, monkeypatch, tmp_path):
    monkeypatch.setattr(sentences, "MODEL", str(tmp_path))
    with pytest.raises(ServiceError, match=r"Cannot download .* needed to add and search skills"):
        memory.skills.add(LOG, None)
    assert memory.name == "empty"


@pytest.fixture
def released(tmp_path):
    """A memory of format 1."""
    file = shutil.copy(STARTER, tmp_path / FILE)
    assert sql(file, "PRAGMA user_version") == [(1,)]
    return file


def test_format_1_is_read_as_it_is(released, tmp_path):
    with Memory.open(released, learns=False) as memory, Memory.from_bytes(released.read_bytes()) as in_memory:
        assert memory.name == in_memory.name == RELEASED_NAME
        assert (memory.stats().skills, memory.skills.obtaining(["log"]), in_memory.skills.entries()) == (0, [], [])
        memory.copy_to(tmp_path / "copy")
    assert released.read_bytes() == STARTER.read_bytes()
    with Memory.open(tmp_path / "copy", learns=False) as copy:
        assert copy.name == RELEASED_NAME


def test_a_writer_migrates_format_1_and_the_fingerprint_changes_only_with_a_skill(released):
    with Memory.open(released, learns=False) as reader, Memory.open(released.parent) as memory:
        assert sql(released, "PRAGMA user_version") == [(2,)]
        assert (memory.name, memory.stats().clips) == (reader.name, reader.stats().clips)
        memory.skills.add(LOG, None)
        assert (memory.skills.get("get_log"), memory.name != RELEASED_NAME) == (LOG, True)


def test_a_migration_that_fails_leaves_format_1(released, monkeypatch):
    monkeypatch.setattr(database, "SCHEMAS", (*database.SCHEMAS, "schema.sql"))
    with pytest.raises(InputError, match="already exists"):
        Memory.open(released.parent)
    assert released.read_bytes() == STARTER.read_bytes()
