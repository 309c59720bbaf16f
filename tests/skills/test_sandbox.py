import gc
import multiprocessing
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from typing import Literal

import psutil
import pytest
from pydantic import TypeAdapter, ValidationError

from optimus.controller.failure import StepFailedError
from optimus.core.errors import ServiceError
from optimus.core.skill import PERSON, SkillError
from optimus.skills.sandbox import Limits, Sandbox
from optimus.skills.signatures import stubs
from optimus.skills.source import read_skill

RUN_ONE = """
import os, psutil
from optimus.skills.sandbox import Sandbox
from optimus.skills.source import read_skill
sandbox = Sandbox()
sandbox.run(read_skill("def idle(): pass", "person"), [], {}, {}, print)
print(*(child.pid for child in psutil.Process().children()), flush=True)
"""


class Game:
    def __init__(self):
        self.held, self.said, self.trouble, self.delay = {}, [], None, 0
        self.api = {"dig": self.mine, "inventory": self.inventory, "walk": self.walk}

    def mine(self, block: str, count: int = 1) -> int:
        """Mines blocks.

        Returns how many are held.
        """
        time.sleep(self.delay)
        if self.trouble:
            raise self.trouble
        self.held[block] = self.held.get(block, 0) + count
        return self.held[block]

    def inventory(self) -> dict[str, int]:
        return self.held

    def walk(self, way: Literal["north", "south"], *, blocks: float | None = None) -> None: ...


def skill(*lines, head="work()"):
    return read_skill(f"def {head}:\n" + "".join(f"    {line}\n" for line in lines), PERSON)


def workers():
    return {child.pid for child in psutil.Process().children() if child.name() == "monty"}


def gone(pids):
    def running(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 10
    while any(map(running, pids)) and time.monotonic() < deadline:
        time.sleep(0.01)
    return not any(map(running, pids))


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox(Limits(seconds=0.3, megabytes=20, depth=30, calls=50, output=100)) as sandbox:
        yield sandbox


@pytest.fixture
def host():
    return Game()


@pytest.fixture
def run(sandbox, host):
    return lambda skill, *callees, **arguments: sandbox.run(skill, callees, host.api, arguments, host.said.append)


def test_a_skill_calls_primitives_and_skills_and_is_heard(run, host):
    wood = skill('dig("log", count)', head="wood(count: int = 1)")
    lines = "wood(count=count)", "act = dig", 'act("dirt")', 'print("I hold", inventory())', 'print("bye", end="")'
    run(skill(*lines, head="work(count=1)"), wood, count=3)
    assert host.said == ["I hold {'log': 3, 'dirt': 1}", "bye"]


def test_helpers_constants_and_imports_are_private(run, host):
    source = 'from math import {0} as rounded\nITEM = """{0}\n  ore"""\ndef helper():\n\tdig(ITEM, rounded(1.5))\n'
    callee = read_skill(source.format("ceil") + "def callee():\n\thelper()", PERSON)
    run(read_skill(source.format("floor") + "def work():\n\tcallee()\n\thelper()", PERSON), callee)
    assert host.held == {"ceil\n  ore": 2, "floor\n  ore": 1}


def test_skills_may_call_each_other(run, host):
    ping = skill("if count: pong(count - 1)", head="ping(count: int = 4)")
    run(ping, skill('dig("dirt")', "ping(count)", head="pong(count: int = 0)"))
    assert host.held == {"dirt": 4}


def test_stubs_show_names_types_and_docstrings(host):
    assert stubs({"dig": host.mine}) == (
        'def dig(block: str, count: int = 1) -> int:\n    """Mines blocks.\n\n    Returns how many are held."""\n'
    )
    assert stubs(host.api, with_docs=False).splitlines()[1] == "def inventory() -> dict[str, int]: ..."


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dig(3)", "Expected `str`"),
        ("dig()", "block"),
        ('walk("up")', "north"),
        ("fly()", "`fly` used when not defined"),
        ("inventory().append(1)", "append"),
        ('wood("many")', "Expected `int`"),
        ("yield 1", "yield"),
    ],
)
def test_a_fault_is_found_before_anything_is_done(run, host, line, message):
    wood = read_skill("SOME = 2\ndef wood(count: int = SOME): pass", PERSON)
    with pytest.raises(SkillError, match=f"work, line 3: .*{message}") as caught:
        run(skill('dig("dirt")', line), wood)
    assert str(caught.value).endswith(f"\n    {line}")
    assert not host.held


def test_a_check_is_repeated_when_a_callee_or_a_primitive_changes(sandbox, host):
    caller, wood = skill("wood(2)", 'walk("north")'), skill("pass", head="wood(count=1)")
    sandbox.check(caller, [wood], host.api)
    with pytest.raises(SkillError, match="line 2"):
        sandbox.check(caller, [skill("pass", head="wood()")], host.api)
    with pytest.raises(SkillError, match="line 3"):
        sandbox.check(caller, [wood], {"walk": host.inventory})


@pytest.mark.parametrize(
    "call", ['dig("dirt", "3")', 'dig("dirt", True)', "dig(cheat=1)", 'walk("north", blocks=1e999)']
)
def test_arguments_that_evade_the_type_check_never_reach_a_primitive(run, host, call):
    with pytest.raises(SkillError, match=r"work, line 2: TypeError: \w+\(\), argument"):
        run(skill(f"eval({call!r})"))
    assert not host.held


def test_a_failed_step_can_be_caught_and_is_otherwise_traced_to_its_line(run, host):
    host.trouble = StepFailedError("no gold in sight")
    run(skill("try:", '    dig("gold")', "except RuntimeError as error:", "    print(error)"))
    with pytest.raises(SkillError) as caught:
        run(skill('print("off", end="")', "gold()"), skill("pass", "pass", 'dig("gold")', head="gold()"))
    assert host.said == ["no gold in sight", "off"]
    assert str(caught.value).splitlines() == [
        "gold, line 4: RuntimeError: no gold in sight",
        '    dig("gold")',
        "work, line 3: called from here",
        "    gold()",
    ]


def invalid():
    with pytest.raises(ValidationError) as caught:
        TypeAdapter(int).validate_python("x")
    return caught.value


@pytest.mark.parametrize("trouble", [Exception("out of ticks"), KeyboardInterrupt(), ServiceError("down"), invalid()])
def test_any_other_exception_ends_the_skill_and_passes_unchanged(run, host, trouble):
    host.trouble = trouble
    with pytest.raises(type(trouble)) as caught:
        run(
            skill("try:", '    dig("gold")', "except BaseException:", '    print("caught")', "finally:", "    print(1)")
        )
    assert (caught.value, host.said) == (trouble, [])
    run(skill("pass"))


def test_so_does_one_from_say(sandbox, host):
    def say(_):
        raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        sandbox.run(skill("print(1)", 'dig("dirt")'), [], host.api, {}, say)
    assert not host.held


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("while True: pass", "computed for more than 0.3 s"),
        ('"a" * 10**9', "more than 20 MB"),
        ("[[0] * 10**5 for _ in range(1000)]", "more than 20 MB"),
        ("while True: inventory()", "primitives more than 50 times"),
    ],
)
def test_a_limit_cannot_be_caught(run, host, line, message):
    with pytest.raises(SkillError, match=f"^work.*{message}"):
        run(skill("try:", f"    {line}", "except BaseException:", '    dig("dirt")'))
    run(skill('dig("log")'))
    assert host.held == {"log": 1}


def test_depth_is_limited(run):
    with pytest.raises(SkillError, match="work, line 2: Its calls nested more than 30 deep"):
        run(skill("work()"))


def test_output_is_cut_and_the_skill_goes_on(run, host):
    run(skill("for _ in range(1000):", '    print("123456789")', 'dig("dirt")'))
    assert host.said == ["123456789"] * 10 + ["(The rest of the output is dropped.)"]
    assert host.held


def test_time_in_primitives_is_not_the_skills_own(run, host):
    host.delay = 0.4
    run(skill('dig("dirt")', 'dig("dirt")'))


@pytest.mark.parametrize(
    "code",
    [
        "print(open({file!r}).read())",
        "open({file!r}, 'w').write('lost')",
        "import pathlib; pathlib.Path({file!r}).unlink()",
        "import os; print(os.getenv('NOTE'))",
        "import os; print(os.urandom(4))",
        "import socket",
        "import subprocess",
        "import time; print(time.time())",
        "import time; time.sleep(5)",
        "import datetime; print(datetime.datetime.now())",
    ],
)
def test_nothing_outside_can_be_reached(run, host, tmp_path, code):
    (file := tmp_path / "note").write_text("kept")
    with pytest.raises(SkillError, match="work, line 2: PermissionError: A skill has no files"):
        run(skill(f"exec({code.format(file=str(file))!r})"))
    assert (file.read_text(), host.said) == ("kept", [])


def test_random_numbers_are_the_same_in_every_run(run, host):
    for _ in range(2):
        run(skill("import random", "print(random.random(), random.Random().random())"))
    assert host.said[0] == host.said[1]


@pytest.mark.parametrize(
    "source",
    [
        "def dig(): pass",
        "def dig(): pass\ndef work(): dig()",
        "dig = 1\ndef work(): pass",
        "import math as dig\ndef work(): pass",
    ],
)
def test_a_primitive_cannot_be_shadowed(run, source):
    with pytest.raises(SkillError, match="line 1: dig is a primitive"):
        run(read_skill(source, PERSON))


def test_not_even_by_a_callee(run, host):
    run(skill('dig("dirt")'), skill("pass", head="dig(block='')"))
    assert host.held == {"dirt": 1}


def test_a_skill_that_was_never_read_is_held_to_the_same_rules(run):
    with pytest.raises(SkillError, match="work, line 1: Only functions"):
        run(replace(skill("pass"), source='dig("dirt")\ndef work(): pass\n'))


def test_arguments_that_the_skill_does_not_take_are_its_failure(run):
    with pytest.raises(SkillError, match=r"work.*count"):
        run(skill("pass"), count=2)


def test_a_primitive_may_run_a_skill_in_its_turn(sandbox, run, host):
    def delegate() -> None:
        run(skill('dig("dirt")'))

    sandbox.run(skill("delegate()"), [], {"delegate": delegate}, {}, print)
    assert host.held == {"dirt": 1}


@pytest.mark.parametrize("closes", [True, False])
def test_a_worker_lives_from_the_first_skill_until_it_is_closed_or_collected(closes):
    before, sandbox = workers(), Sandbox()
    assert workers() <= before
    sandbox.check(skill("pass"), [], {})
    assert (started := workers() - before)
    if closes:
        sandbox.close()
    else:
        del sandbox
        gc.collect()
    assert gone(started)


def test_a_worker_that_dies_fails_one_skill_and_is_replaced():
    before = workers()

    def crash() -> None:
        for pid in workers() - before:
            psutil.Process(pid).kill()

    with Sandbox() as sandbox:
        with pytest.raises(SkillError, match=r"^work"):
            sandbox.run(skill("crash()"), [], {"crash": crash}, {}, print)
        sandbox.run(skill("pass"), [], {}, {}, print)


@pytest.mark.parametrize("ending", ["", "os._exit(0)"])
def test_no_worker_outlives_its_program(ending):
    done = subprocess.run([sys.executable, "-c", RUN_ONE + ending], capture_output=True, check=True, timeout=60)
    assert (started := list(map(int, done.stdout.split())))
    assert gone(started)


def test_it_works_in_a_worker_process():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(exec, RUN_ONE, {}).result(timeout=60)


def test_a_missing_interpreter_is_no_fault_of_the_skill(monkeypatch, tmp_path):
    monkeypatch.setenv("MONTY_BIN", str(tmp_path / "absent"))
    with pytest.raises(ServiceError, match="Cannot start the sandbox"):
        Sandbox().check(skill("pass"), [], {})
