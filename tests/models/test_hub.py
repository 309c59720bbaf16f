import os
import socket
import subprocess
import sys

import pytest

from optimus.backbones import hub

LOAD_ALL = """
from optimus.backbones import clip_files, local, sentences
clip_files.fetch(clip_files.DEFAULT_CLIP)
sentences.embed(["a log"])
local.LocalModel("HuggingFaceTB/SmolVLM-256M-Instruct", timeout=1)
"""


def test_cached_models_load_without_a_request():
    exec(LOAD_ALL)  # which fills the cache
    with socket.create_server(("127.0.0.1", 0)) as server:
        silent = {"HF_ENDPOINT": f"http://127.0.0.1:{server.getsockname()[1]}", "HF_HUB_ETAG_TIMEOUT": "1"}
        subprocess.run([sys.executable, "-c", LOAD_ALL], env=os.environ | silent, check=True, timeout=300)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_download_is_logged_in_whole_lines(caplog, capsys, monkeypatch):
    def load(source, tqdm_class):
        with tqdm_class(desc="weights", total=6e8, unit="B", unit_scale=True) as bar:
            bar.update(2e8)
        return source

    monkeypatch.setattr(hub, "SECONDS_BETWEEN_LINES", 0)
    assert hub.cache_first("owner/name", load) == "owner/name"
    assert caplog.messages[0] == "Downloading owner/name. This happens once."
    assert caplog.messages[-1].startswith("  weights: 200MB of 600MB, ")
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("shards", [0, 1])
def test_a_download_that_stopped_goes_on(tmp_path, monkeypatch, shards):
    def load(source, **_):
        if source == str(tmp_path) and shards:
            raise FileNotFoundError("model-2.safetensors")
        return source

    if shards:
        (tmp_path / "model-1.safetensors").touch()
    monkeypatch.setattr(hub, "cached_folder", lambda name, file: tmp_path)
    assert hub.cache_first("owner/name", load) == "owner/name"
