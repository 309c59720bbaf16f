import codecs

import pytest

from optimus.core.errors import InputError
from optimus.core.experience import Lesson
from optimus.core.skill import COMPILED, PERSON, SkillRun
from optimus.memory.memory import Memory
from optimus.skills.files import export_skills, read_skill_file, siblings
from optimus.skills.source import read_skill

LOG = read_skill('def get_log(count=1):\n    mine("log", count)', COMPILED, "log", "Chop trees, naïvely.")
PLANKS = read_skill('# why\ndef get_planks():\n    get_log()\n    craft("planks")', "hf/Some/Model-1.7B", "planks")
STICK = read_skill('def get_stick():\n    get_planks()\n    craft("stick")', PERSON)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with Memory.open(tmp_path_factory.mktemp("memory")) as memory:
        for skill in (LOG, PLANKS, STICK):
            memory.skills.add(skill, None)
        memory.learn(Lesson("1.16.5", skill_runs=(SkillRun(LOG.key, True, 1200), SkillRun(LOG.key, False, 9))))
        yield memory.skills


def test_an_export_reads_back_as_it_was(library, tmp_path):
    paths = export_skills(library, tmp_path / "new" / "folder")
    assert list(map(read_skill_file, paths)) == [LOG, PLANKS, STICK]
    assert siblings(paths[2], STICK) == [PLANKS, LOG]
    assert paths[0].read_text("utf-8").splitlines()[0] == (
        f"# Optimus skill, format 1, version {LOG.key.hex()[:12]}. Compiled from a plan. "
        "Record: 1 of 2 runs succeeded, in 1,200 ticks on average."
    )


def test_a_named_skill_brings_what_it_calls(library, tmp_path):
    assert [path.name for path in export_skills(library, tmp_path, ["get_planks"])] == ["get_planks.py", "get_log.py"]
    with pytest.raises(InputError, match="no skill named 'fly'"):
        export_skills(library, tmp_path, ["fly"])
    with pytest.raises(InputError, match="Cannot write"):
        export_skills(library, tmp_path / "get_log.py")


def test_saving_is_no_edit(library, tmp_path):
    [path] = export_skills(library, tmp_path, ["get_log"])
    path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n").rstrip())
    assert read_skill_file(path) == LOG


def test_an_edit_is_a_persons_and_is_overwritten_only_by_force(library, tmp_path):
    export_skills(library, tmp_path, ["get_planks"])
    path = export_skills(library, tmp_path, ["get_log"])[0]
    path.write_bytes(path.read_bytes().replace(b"    ", b"\t"))
    edited = read_skill_file(path)
    assert (edited.author, edited.goal, edited.source) == (PERSON, "log", LOG.source.replace("    ", "\t"))
    with pytest.raises(InputError, match=r"get_log\.py .* --force"):
        export_skills(library, tmp_path, ["get_stick"])
    assert (read_skill_file(path), (tmp_path / "get_stick.py").exists()) == (edited, False)
    export_skills(library, tmp_path, force=True)
    assert read_skill_file(path) == LOG


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "Cannot read"),
        (b"\xff\xfed\0e\0f\0", "not text in UTF-8"),
        (b"def work():\n    pass\n\n# \xe9", "not text in UTF-8"),
        (b"# Optimus skill, format 2.\ndef work(): pass", "has format 2"),
        (b"# Optimus skill, format 1, version 0. By me. Record: none.\ndef work(:", r"work\.py: line 2"),
        pytest.param(b"#\n" * 10**5, "too long", id="long"),
    ],
)
def test_a_bad_file_is_named(tmp_path, content, message):
    if content:
        (tmp_path / "work.py").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_skill_file(tmp_path / "work.py")


def test_a_sibling_must_hold_the_skill_that_it_is_named_for(tmp_path):
    assert siblings(tmp_path / "mine.py", STICK) == []
    (tmp_path / "get_planks.py").write_text("def other(): pass")
    with pytest.raises(InputError, match="should end with the function get_planks"):
        siblings(tmp_path / "mine.py", STICK)
