import itertools

import gymnasium
import pytest
import torch
from safetensors.torch import save_file

from optimus.controller.perception import LearnedPerception
from optimus.controller.weights import EMBEDDED
from optimus.core.errors import InputError
from optimus.training.embedded import samples
from optimus.training.legend import load_legend
from optimus.training.oracle import TrueLabels
from optimus.training.score import score
from optimus.training.train import HELD_OUT_SEED, HELD_OUT_STYLES


def test_the_shipped_weights_are_small():
    assert EMBEDDED.stat().st_size < 5_000_000


@pytest.mark.parametrize("distortion", [0, 1])
def test_it_reads_styles_that_it_never_saw(perception, distortion):
    frames = itertools.islice(samples(HELD_OUT_SEED, HELD_OUT_STYLES), 500)
    near = score(perception, load_legend(), frames, distortion)["within_reach"]
    assert near["right_kind"] > 0.85
    assert near["right_cell"] > 0.8


@pytest.mark.parametrize("size", [(360, 640), (240, 320)])
def test_it_reads_frames_of_other_sizes(perception, size):
    world = gymnasium.make("optimus/Overworld-v0", image_size=size).unwrapped
    observation, _ = world.reset(seed=1000)
    player = world.simulation.player
    view = observation["rgb"], player.eye, player.pitch, player.yaw, 70
    assert (perception.see(*view).kinds == TrueLabels(world).see(*view).kinds).mean() > 0.7


def test_files_that_are_not_its_weights_are_refused(tmp_path):
    (tmp_path / "text").write_text("hello")
    save_file({"weight": torch.zeros(1)}, tmp_path / "other")
    for name in ("missing", "text", "other"):
        with pytest.raises(InputError, match="perception weights"):
            LearnedPerception.load(tmp_path / name)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_sees_what_the_cpu_sees(perception):
    from optimus.controller.network import load_network

    sample = next(samples(HELD_OUT_SEED, HELD_OUT_STYLES))
    view = sample.rgb, sample.eye, sample.pitch, sample.yaw, sample.field_of_view
    on_gpu = LearnedPerception(load_network(EMBEDDED)[0].cuda())
    assert (on_gpu.see(*view).kinds == perception.see(*view).kinds).mean() > 0.99
