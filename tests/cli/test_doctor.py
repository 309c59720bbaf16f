import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import metadata

import pytest
from PIL import Image

from optimus.worlds.luanti import installation

KEY = "sk-a-key-for-this-test"


@pytest.fixture(autouse=True)
def _no_endpoint(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


@pytest.fixture
def bare_machine(monkeypatch, tmp_path):
    """Returns the only folder on PATH."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(installation, "GAME_FOLDERS", ())
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    return tmp_path


def checks(outcome):
    return {each["check"]: each for each in outcome.json["checks"]}


def test_what_only_some_uses_need_is_named_with_its_fix_and_fails_nothing(optimus, bare_machine):
    outcome = optimus("doctor", "--json")
    assert (outcome.code, outcome.json["ok"]) == (0, True)
    found = checks(outcome)
    assert [found[name]["status"] for name in ("packages", "perception")] == ["ok", "ok"]
    fixes = {"minetest": "apt-get", "display": "xvfb", "java": "Java 8", "clip": "download", "endpoint": "BASE_URL"}
    for name, word in fixes.items():
        assert found[name]["status"] == "absent"
        assert word in found[name]["fix"]


@pytest.mark.parametrize(("version", "status"), [("1.8.0_402", "ok"), ("17.0.2", "absent")])
def test_only_java_8_will_do(optimus, bare_machine, version, status):
    (bare_machine / "java").write_text(f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n")
    (bare_machine / "java").chmod(0o755)
    assert checks(optimus("doctor", "--json"))["java"]["status"] == status


def test_a_missing_or_old_package_fails(optimus, monkeypatch):
    monkeypatch.setattr(metadata, "requires", lambda _: ["numpy<1", "not-there", "left-out; extra == 'dev'"])
    outcome = optimus("doctor")
    assert outcome.code == 3
    assert "not <1; not-there is missing\n" in outcome.out


def test_spoilt_weights_of_the_users_own_are_not_blamed_on_the_install(optimus, monkeypatch, tmp_path):
    monkeypatch.setenv("OPTIMUS_WEIGHTS", str(tmp_path))
    (spoilt := tmp_path / "luanti.safetensors").touch()
    finding = checks(optimus("doctor", "--json"))["perception"]
    assert (finding["status"], finding["fix"]) == ("failed", f"Delete {spoilt}, and calibrate again")


@pytest.mark.parametrize(
    ("code", "body", "status"),
    [(200, {"data": [{"id": "small"}]}, "ok"), (401, {"error": f"bad key {KEY}"}, "failed"), (200, "hello", "failed")],
)
def test_the_endpoint_is_asked_for_its_models_and_the_key_stays_secret(optimus, monkeypatch, code, body, status):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(code if self.path == "/v1/models" else 404)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        outcome = optimus("doctor", "--json")
    assert checks(outcome)["endpoint"]["status"] == status
    assert KEY not in outcome.out + outcome.err


def test_a_world_is_tried_and_reported(optimus, tmp_path):
    outcome = optimus("doctor", "--world", "overworld", "--out", tmp_path, "--json")
    assert outcome.code == 0
    assert checks(outcome)["overworld: field of view"]["detail"].startswith("70 degrees")
    assert json.loads((tmp_path / "report.json").read_text())["checks"] == outcome.json["checks"]
    with Image.open(tmp_path / "pictures.png") as pictures:
        assert pictures.height == 160


def test_a_world_that_does_not_start_still_leaves_a_report(optimus, bare_machine):
    assert optimus("doctor", "--world", "luanti", "--out", bare_machine).code == 3
    assert json.loads((bare_machine / "report.json").read_text())["checks"][-1]["check"] == "luanti: the game"


def test_minedojo_is_not_launched_without_java(optimus, minedojo_installed, bare_machine):
    outcome = optimus("doctor", "--world", "minedojo", "--out", bare_machine, "--json")
    assert (outcome.code, checks(outcome)["minedojo"]["status"]) == (3, "ok")
    assert "needs Java 8, but found none" in checks(outcome)["minedojo: the game"]["detail"]


@pytest.mark.parametrize("arguments", [("--world", "nether"), ("--out", "somewhere")])
def test_bad_options_are_refused(optimus, arguments):
    outcome = optimus("doctor", *arguments)
    assert (outcome.code, outcome.out) == (2, "")
