import itertools
import json

import numpy as np
import pytest
import torch

from optimus.cli import main
from optimus.controller.network import FRAME, GRID, Network, load_network, save_network
from optimus.controller.weights import EMBEDDED, SHIPPED
from optimus.core.camera import pixel_rays
from optimus.core.errors import InputError, ServiceError
from optimus.training.embedded import samples
from optimus.training.fit import collate
from optimus.training.labels import KINDS
from optimus.training.train import HELD_OUT_STYLES, TRAINING_STYLES, assess, train


def test_training_learns_and_goes_on_where_it_stopped(tmp_path):
    path, log = tmp_path / "weights.safetensors", {}
    train(path, 20, on_step=log.__setitem__)
    assert log[20] < log[1]
    log.clear()
    train(path, 22, on_step=log.__setitem__)
    assert list(log) == [21, 22]
    assert load_network(path)[1]["steps"] == "22"


def test_weights_for_fewer_kinds_keep_what_they_know_and_gain_the_rest(tmp_path):
    few, path = Network(["air", "dirt", "stone"]).eval(), tmp_path / "weights.safetensors"
    inputs = torch.randn(1, *FRAME, 3), torch.randn(1, *GRID, 9)
    columns = [*map(KINDS.index, few.kinds), *range(-9, 0)]
    assert torch.allclose(few.knowing(KINDS).eval()(*inputs)[..., columns], few(*inputs), atol=1e-5)
    save_network(few, path, {})
    train(path, 1)
    assert load_network(path)[0].kinds == KINDS


def test_the_command_reports_on_held_out_styles(tmp_path, capsys):
    with pytest.raises(SystemExit) as stop:
        main(["train", str(tmp_path / "weights.safetensors"), "--steps", "1", "--frames", "20", "--json"])
    assert stop.value.code == 0
    assert json.loads(capsys.readouterr().out)["held_out_styles"]["within_reach"]["rays"] > 0
    assert set(TRAINING_STYLES).isdisjoint([0, *HELD_OUT_STYLES])


def test_weights_are_scored_by_the_names_of_their_kinds(tmp_path):
    without_granite = load_network(EMBEDDED)[0].knowing([kind for kind in KINDS if kind != "granite"])
    save_network(without_granite, path := tmp_path / "weights.safetensors", {})
    assert assess(path, 4)["default_style"]["within_reach"]["right_kind"] > 0.8
    with pytest.raises(InputError, match="another game's blocks"):
        assess(SHIPPED / "luanti.safetensors", 4)


def test_a_full_disk_is_not_bad_input(tmp_path, disk_full_at):
    next(samples(0, [1]))  # any kernels are compiled while there is room
    with disk_full_at(100_000), pytest.raises(ServiceError, match="Cannot write"):
        train(tmp_path / "weights.safetensors", 1)
    assert list(tmp_path.iterdir()) == []


def test_a_file_of_another_kind_is_never_overwritten(tmp_path):
    (path := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="perception weights"):
        train(path, 1)
    assert path.read_text() == "mine"
    with pytest.raises(InputError, match="'tpu' is not available"):
        train(tmp_path / "new", 1, device="tpu")


def test_sparse_rays_give_the_plane_of_each_face():
    chosen = list(itertools.islice(samples(0, [1]), 0, 400, 25))
    batch = collate(chosen, np.random.default_rng(0))
    for sample, axes, planes in zip(chosen, batch.axes.numpy(), batch.planes.exp().numpy(), strict=True):
        rays = pixel_rays(*GRID, sample.field_of_view, sample.pitch, sample.yaw).reshape(-1, 3)[sample.pixels]
        ends = np.array(sample.eye)[axes] + np.sign(rays[np.arange(len(axes)), axes]) * planes
        is_block = (sample.kinds > 0) & (sample.kinds < KINDS.index("sugar_cane"))  # plants and animals come last
        assert np.abs(ends - ends.round())[is_block].max() <= 0.051


def test_the_scenes_show_every_kind():
    unseen, frames = set(KINDS), itertools.islice(samples(0, [1]), 4000)
    while unseen and (sample := next(frames, None)):
        unseen -= {KINDS[kind] for kind in np.unique(sample.kinds)}
    assert not unseen
