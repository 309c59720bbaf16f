"""Times every command and main API call at its usual size and at ten times that: `make bench`.

Each is a process of its own. A command's time includes starting Python; a call's includes neither that nor its set-up.
Memory is the peak of the largest process. Kernels are compiled and models fetched beforehand.
"""

import itertools
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

SCALES = 1, 10
SEED = 1000
OPTIMUS = Path(sys.executable).with_name("optimus")
CLIPS = 1000
HELD = ["oak_log", "stick", "coal", "iron_ingot", "cobblestone", "redstone", "diamond", "string", "paper", "gold_ingot"]


def commands(scale: int) -> Iterator[tuple[str, str, str]]:
    """Name, size and arguments. Later ones read what earlier ones wrote."""
    usual = {"ticks": 1500, "episodes": 10, "tasks": 5, "clips": CLIPS}
    ticks, episodes, iterations, clips = (f"{count * scale:,} {unit}" for unit, count in usual.items())
    play = f"run '64 diamonds' --seed {SEED} --max-ticks {1500 * scale} --memory learned"
    if scale == 1:
        yield from ((name, "", name) for name in ("--help", "doctor", "graph uses stick", "graph sources stick"))
        yield "graph export", "", "graph export graph.json"
        yield "view --graph", "", "view --graph --no-open --out graph.html"
    yield "plan", f"{6 * scale} jukeboxes", f"plan '{6 * scale} jukeboxes'"
    yield "graph craftable", f"{scale} held", "graph craftable" + "".join(f" --have {i}=9" for i in HELD[:scale])
    yield "graph draw", (item := "stick" if scale == 1 else "activator_rail"), f"graph draw {item} --out tree.svg"
    yield "run --no-video", ticks, f"{play} --no-video --out bare"
    yield "run", ticks, f"{play} --out run"
    yield "replay", ticks, "replay run"
    yield "replay --out", ticks, "replay run --out replay.mp4"
    yield "view, a run", ticks, "view run --no-open"
    yield "eval", episodes, f"eval --group wood --seeds {SEED}-{SEED + scale - 1} --workers 2 --out eval"
    yield "report", episodes, "report eval"
    yield "compare", episodes, "compare eval eval"
    yield "view, an evaluation", episodes, "view eval --no-open"
    yield "explore", iterations, f"explore --iterations {5 * scale} --seed {SEED} --memory skills --out explore"
    yield "view, an exploration", iterations, "view explore --no-open"
    for verb in "list", "search 'a tool for stone'", "export exported":
        yield f"skills {verb.split()[0]}", iterations, f"skills {verb} --memory skills"
    yield "skills add", "", "skills add exported/get_log.py --memory added"
    yield "skills run", f"{2 * scale} logs", f"skills run get_log --count {2 * scale} --seed {SEED} --memory skills"
    for verb in "stats", "search 'swimming in the sea'", "export pool.sqlite":
        yield f"memory {verb.split()[0]}", clips, f"memory {verb} --memory pool"
    yield "memory import", clips, "memory import pool.sqlite --memory imported"
    yield "train", f"{10 * scale} steps", f"train w.safetensors --steps {10 * scale} --frames {30 * scale}"
    calibration = f"--frames {30 * scale} --steps {10 * scale} --out c.safetensors"
    yield "calibrate", f"{30 * scale} frames", f"calibrate --world overworld {calibration}"


def planning(scale: int) -> tuple[str, Callable[[], Any]]:
    import optimus

    recipes = optimus.Recipes()
    items = list(recipes.graph.tiers)[: 40 * scale]
    return f"{len(items)} items", lambda: [recipes.plan(item) for item in items]


def stepping(scale: int) -> tuple[str, Callable[[], Any]]:
    from optimus.worlds.catalogue import make_world

    env, action = make_world("overworld"), {"forward": 1, "jump": 1, "camera": [0, 1]}
    env.reset(seed=SEED)
    env.step(action)
    return f"{500 * scale:,} frames", lambda: [env.step(action)[1] for _ in range(500 * scale)]


def playing(scale: int) -> tuple[str, Callable[[], Any]]:
    import optimus
    from optimus.worlds.catalogue import make_world

    agent, env = optimus.Agent(), make_world("overworld")
    agent.run("64 diamonds", env, SEED + 1, max_ticks=1000)
    return f"{1500 * scale:,} ticks", lambda: agent.run("64 diamonds", env, SEED, max_ticks=1500 * scale)


def recalling(scale: int) -> tuple[str, Callable[[], Any]]:
    from optimus.memory.memory import Memory

    memory, (first, *cases) = Memory.open("pool", learns=False), itertools.islice(Memory.starter().cases(), 11)
    memory.recall(first.clip)
    return f"10 of {CLIPS * scale:,} clips", lambda: [memory.recall(case.clip) for case in cases]


CALLS = {"Recipes.plan": planning, "env.step": stepping, "Agent.run": playing, "Memory.recall": recalling}


def fill_pool(folder: Path, count: int) -> None:
    from memory import made_up

    from optimus.memory.database import Database
    from optimus.memory.places import FILE, STARTER
    from optimus.memory.rows import Rows
    from optimus.memory.store import Store

    folder.mkdir()
    with closing(Database.open(folder / FILE, writes=True)) as database:
        real = list(Store(Database.open(STARTER, writes=False)).rows().clips)
        Store(database).take(b"made up", Rows(clips=made_up(real, count, share=0.1, spacing=0.2)))


def measure(command: list[Any], folder: Path) -> tuple[float, float, str]:
    """Seconds, megabytes and what it printed."""
    with tempfile.TemporaryFile("w+") as output:
        began, environment = time.perf_counter(), os.environ | {"OPTIMUS_MEMORY": str(folder / "own")}
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        output.seek(0)
        if "Traceback" in (printed := output.read()) or process.returncode not in (0, 1):  # 1 is out of time
            raise RuntimeError(f"{command} ended with {process.returncode}:\n{printed}")
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), printed


def rows_at(scale: int, folder: Path) -> Iterator[tuple[str, str]]:
    own = [sys.executable, Path(__file__).resolve(), "--scale", str(scale), "--call"]
    measure([*own, "pool"], folder)
    measure([OPTIMUS, "run", "iron ingot", "--no-video"], folder)
    for name, size, arguments in commands(scale):
        seconds, megabytes, _ = measure([OPTIMUS, *shlex.split(arguments)], folder)
        yield name, f"{size} | {seconds:.2f} | {megabytes:,.0f}"
    for name in CALLS:
        _, megabytes, printed = measure([*own, name], folder)
        yield name, f"{printed.splitlines()[-1]} | {megabytes:,.0f}"


def main(
    call: Annotated[str | None, typer.Option(hidden=True)] = None, scale: Annotated[int, typer.Option(hidden=True)] = 1
) -> None:
    if call == "pool":  # apart, since a child starts from the peak memory of its parent
        fill_pool(Path(call), CLIPS * scale)
    elif call:
        (size, work), began = CALLS[call](scale), time.perf_counter()
        work()
        print(f"{size} | {time.perf_counter() - began:.2f}")
    else:
        table: dict[str, list[str]] = {}
        for each in SCALES:
            with tempfile.TemporaryDirectory() as folder:
                for name, cells in rows_at(each, Path(folder)):
                    print(name, cells, file=sys.stderr)
                    table.setdefault(name, []).append(cells)
        print("| | Usual size | s | MB | Ten times | s | MB |\n|---|---|---|---|---|---|---|")
        for name, (usual, *larger) in table.items():
            verb, comma, subject = name.partition(",")
            print(f"| `{verb}`{comma}{subject} | {usual} | {larger[0] if larger else '| |'} |")


if __name__ == "__main__":
    typer.run(main)
