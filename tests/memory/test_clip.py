import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import open_clip
import pytest
import torch
from PIL import Image

from optimus.backbones.clip import ClipEncoder, load_clip
from optimus.backbones.clip_files import DEFAULT_CLIP, WEIGHTS, canonical
from optimus.core.errors import InputError


def test_it_tells_places_apart_in_words(views):
    clip = load_clip(DEFAULT_CLIP)
    texts = np.array([clip.text(f"Minecraft: {words}") for words in ("green trees", "the ocean", "a stone cave")])
    places = np.array([vectors.mean(axis=0) for vectors in clip.images([frames[:2] for frames in views.values()])])
    assert (places @ texts.T).argmax(axis=1).tolist() == [0, 1, 2]


def test_vectors_do_not_depend_on_threads_or_company(views):
    clip, usual, frames = load_clip(DEFAULT_CLIP), torch.get_num_threads(), views["forest"][:2]
    (alone,) = clip.images([frames])
    torch.set_num_threads(3)
    try:
        _, in_company = clip.images([views["sea"][:1], frames])
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(usual)
    assert np.array_equal(alone, in_company)


@pytest.mark.parametrize(("dtype", "least"), [(torch.float32, 0.9999), (torch.bfloat16, 0.999)])
def test_it_agrees_with_open_clip_used_plainly(tiny_clip, views, dtype, least):
    model, _, prepare = open_clip.create_model_and_transforms(f"local-dir:{tiny_clip}")
    clip, frame = ClipEncoder(tiny_clip, dtype), views["forest"][0][:32, :32]
    with torch.inference_mode():
        image = model.eval().encode_image(prepare(Image.fromarray(frame))[None], normalize=True)[0].numpy()
        text = model.encode_text(open_clip.tokenize(["a tree"]), normalize=True)[0].numpy()
    assert clip.images([[frame]])[0][0] @ image > least
    assert clip.text("a tree") @ text > least


def test_names(tiny_clip, monkeypatch):
    monkeypatch.chdir(Path(tiny_clip).parent)
    assert canonical(Path(tiny_clip).name) == tiny_clip
    assert canonical("ViT-B-32/openai") == DEFAULT_CLIP
    with pytest.raises(InputError, match="'ViT-B-32' is not hf-hub"):
        canonical("ViT-B-32")


def test_pickled_or_spoilt_weights_are_refused(tiny_clip, tmp_path):
    shutil.copytree(tiny_clip, tmp_path, dirs_exist_ok=True)
    (tmp_path / WEIGHTS).rename(tmp_path / "open_clip_pytorch_model.bin")
    with pytest.raises(InputError, match="Pickled weights are never read"):
        ClipEncoder(str(tmp_path))
    (tmp_path / WEIGHTS).write_bytes(b"half a download")
    with pytest.raises(InputError, match="cannot be loaded"):
        ClipEncoder(str(tmp_path))


def test_a_failed_download_says_what_to_do_instead(tmp_path):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}", "HF_HUB_OFFLINE": "1"}
        code = "from optimus.backbones.clip_files import *; fetch(DEFAULT_CLIP)"
        environment = os.environ | hub | {"HF_HUB_CACHE": str(tmp_path)}
        child = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    for text in ("ServiceError: Cannot download", "--clip-model FOLDER", "--without experience"):
        assert text in child.stderr
