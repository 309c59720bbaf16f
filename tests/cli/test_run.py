import json
import signal
import socket
import subprocess
import sys
import time

import av
import pytest

from optimus.cli import main
from optimus.core.contract import items_in
from optimus.memory.memory import Memory
from optimus.recording.directory import RunDirectory

FILES = {"config.json", "events.jsonl", "actions.jsonl", "result.json", "video.mp4"}
COMMAND = [sys.executable, "-c", "from optimus.cli import program; program()", "run"]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder. Returns the exit code, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPTIMUS_MEMORY", str(tmp_path / "own"))

    def call(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["run", *arguments])
        return stop.value.code, *capsys.readouterr()

    return call


def frame_count(directory):
    with av.open(str(directory.video)) as container:
        return sum(1 for _ in container.decode(video=0))


def replayed(directory):
    """The ticks and the inventory that the directory's seed and actions lead to."""
    config = directory.config()
    env = config.make_env()
    env.reset(seed=config.seed, options=config.options)
    *_, (observation, *_, info) = map(env.step, directory.actions())
    return info["ticks"], items_in(observation)


def test_a_run_is_recorded_replays_exactly_and_is_the_same_without_video(run, tmp_path):
    task = "craft a crafting table", "--biome", "forest", "--no-learn", "--json"
    code, out, err = run(*task, "--out", "[red]filmed")
    result, filmed = json.loads(out), RunDirectory(tmp_path / "[red]filmed")
    assert (code, result["item"], result["success"]) == (0, "crafting_table", True)
    assert "craft 1 crafting table" in err
    assert {path.name for path in filmed.path.iterdir()} == FILES
    assert result == json.loads((filmed.path / "result.json").read_text()) | {"directory": "[red]filmed"}
    assert replayed(filmed) == (result["ticks"], result["inventory"])
    assert frame_count(filmed) == result["ticks"] // 3 + 40

    run(*task, "--out", "plain", "--no-video")
    plain = RunDirectory(tmp_path / "plain")
    assert plain.actions() == filmed.actions()
    assert not plain.video.exists()


def test_running_out_of_time_exits_1_and_each_run_gets_a_folder_of_its_own(run, tmp_path):
    for _ in range(2):
        code, out, _ = run("iron", "pickaxe", "--max-ticks", "20", "--no-video", "--without", "experience")
        assert code == 1
        assert "Out of time after 0:01" in out
    assert len(list(tmp_path.glob("runs/*/result.json"))) == 2


def test_a_run_learns_into_its_memory_and_says_how_it_found_it(run, tmp_path):
    assert run("a log", "--biome", "forest", "--no-video", "--memory", "mine", "--no-repair", "--out", "out")[0] == 0
    config, stats = RunDirectory(tmp_path / "out").config(), Memory.open(tmp_path / "mine", learns=False).stats()
    assert (config.memory, config.memory_name, config.repair) == (tmp_path / "mine", "empty", False)
    assert (stats.verdicts["complete"], stats.plans, stats.evidence > 0) == (1, 1, True)
    assert not (tmp_path / "own").exists()


def test_a_spent_cap_is_a_failed_service_and_teaches_nothing(run, tmp_path, monkeypatch, request):
    silent = socket.create_server(("127.0.0.1", 0))  # never called, as the cap comes first
    request.addfinalizer(silent.close)
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{silent.getsockname()[1]}/v1")
    monkeypatch.setenv("OPTIMUS_REPLIES", str(tmp_path / "replies"))
    code, out, err = run("stick", "--no-video", "--backbone", "openai/any", "--token-cap", "0", "--memory", "mine")
    assert (code, out, Memory.open(tmp_path / "mine").name) == (3, "", "empty")
    assert "the cap is 0" in err


def test_an_item_with_no_route_exits_1(run):
    code, out, _ = run("bedrock", "--json")
    assert (code, json.loads(out)["ending"]) == (1, "no_plan")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["iron pickax[/b]"], "iron_pickaxe"),
        (["stick", "--seed", "-1"], "seed"),
        (["stick", "--max-ticks", "0"], "max_ticks"),
        (["stick", "--world", "moon"], "Unknown world 'moon'"),
        (["stick", "--biome", "[/moon]"], "unknown biome '[/moon]'"),
        (["stick", "--without", "luck"], "'knowledge'"),
        (["stick", "--backbone", "gpt-4o"], "openai/MODEL"),
        (["stick", "--memory", __file__], "is a file"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(run, tmp_path, arguments, message):
    code, out, err = run(*arguments)
    assert (code, out) == (2, "")
    assert message in err
    assert not list(tmp_path.iterdir())


def test_an_earlier_run_is_left_alone(run, tmp_path):
    (tmp_path / "result.json").write_text("precious")
    code, _, err = run("stick", "--out", ".")
    assert (code, (tmp_path / "result.json").read_text()) == (2, "precious")
    assert "already holds a run" in err


def test_an_unknown_item_is_refused_before_torch_or_numba_load(tmp_path):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "lightsaber"]
    child = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in child.stderr.splitlines()}
    assert child.returncode == 2
    assert imported & {"typer", "torch", "numba"} == {"typer"}


def test_ctrl_c_leaves_everything_readable(tmp_path):
    directory, actions = RunDirectory(tmp_path), tmp_path / "actions.jsonl"
    command = [*COMMAND, "iron pickaxe", "--out", str(tmp_path), "--without", "experience", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        while child.poll() is None and not (actions.exists() and actions.read_text().count("\n") > 20):
            time.sleep(0.05)
        child.send_signal(signal.SIGINT)
        out, err = child.communicate()
    result = json.loads(out)
    assert (child.returncode, result["ending"]) == (130, "interrupted")
    assert "Traceback" not in err
    assert {path.name for path in tmp_path.iterdir()} == FILES
    assert directory.events()[-1].ending == "interrupted"
    assert replayed(directory) == (result["ticks"], result["inventory"])
    assert frame_count(directory) == result["ticks"] // 3 + 40
