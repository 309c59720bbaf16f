import errno
import json
import os
import subprocess
import sys

import pytest

COMMAND = ["-c", "from optimus.cli import program; program()"]
BUFFERED = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
SLOW_TO_IMPORT = {"cv2", "networkx", "numba", "numpy", "pydantic", "rich", "torch"}


@pytest.mark.parametrize("verb", [[], ["run"], ["skills", "run"]])
def test_help_imports_nothing_slow(verb):
    command = [sys.executable, "-X", "importtime", *COMMAND, *verb, "--help"]
    child = subprocess.run(command, capture_output=True, text=True, check=True)
    assert child.stdout.startswith(" ".join(["Usage: optimus", *verb]))
    assert not SLOW_TO_IMPORT & {line.rpartition("|")[2].strip() for line in child.stderr.splitlines()}


def test_help_cuts_no_summary_short(optimus):
    assert "..." not in optimus("--help").out.partition("Commands:")[2]


def test_an_os_error_names_its_file_and_reason(optimus, monkeypatch):
    def fail(name):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), "runs/[a]/events.jsonl")

    monkeypatch.setattr("optimus.cli.plan.load_game", fail)
    outcome = optimus("plan", "stick")
    assert (outcome.code, outcome.err) == (3, "runs/[a]/events.jsonl: No space left on device\n")


def plan_into(stdout, *options):
    command = [sys.executable, *COMMAND, "plan", "stick", *options]
    child = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, env=BUFFERED)
    return child.returncode, child.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="/dev/full")
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_output_to_a_full_disk_is_a_failure(options):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        assert plan_into(full, *options) == (3, "No space left on device\n")


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_reader_that_has_left_is_no_cause_for_words(options):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        assert plan_into(pipe, *options) == (1, "")


def test_a_command_that_loaded_torch_leaves_quietly_with_all_its_output():
    command = [sys.executable, *COMMAND, "memory", "search", "the sea", "--json"]
    child = subprocess.run(command, capture_output=True, text=True, env=BUFFERED, check=True)
    assert json.loads(child.stdout)
    assert [line for line in child.stderr.splitlines() if not line.startswith(("Downloading", "  "))] == []
