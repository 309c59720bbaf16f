import itertools

import numpy as np
import pytest
from PIL import Image

from optimus.cli import main
from optimus.controller.network import GRID, load_network
from optimus.controller.weights import EMBEDDED, calibrated_weights, find_weights, weights_for
from optimus.core.camera import pixel_rays
from optimus.core.errors import InputError
from optimus.core.files import locked
from optimus.core.rules import GAMES_OF_WORLDS
from optimus.training.calibration import calibrate
from optimus.training.embedded import samples
from optimus.training.labels import KINDS, LOGS, ORES
from optimus.training.legend import NO_KIND, load_legend
from optimus.training.staged import staged_samples
from optimus.worlds.catalogue import open_world


@pytest.fixture(autouse=True)
def _uncalibrated(tmp_path, monkeypatch):
    monkeypatch.setenv("OPTIMUS_WEIGHTS", str(tmp_path / "weights"))


@pytest.fixture
def pack(tmp_path):
    (folder := tmp_path / "pack/assets/minecraft/textures/blocks").mkdir(parents=True)
    Image.new("RGB", (16, 16), "magenta").save(folder / "stone.png")
    return tmp_path / "pack"


def ends_of(sample):
    rays = pixel_rays(*GRID, sample.field_of_view, sample.pitch, sample.yaw).reshape(-1, 3)[sample.pixels]
    return (sample.eye + rays * np.where(sample.kinds, sample.distances, 0)[:, None])[sample.kinds > 0]


@pytest.mark.parametrize("game", GAMES_OF_WORLDS.values())
def test_a_legend_has_what_the_tech_tree_needs(game):
    legend = load_legend(game)
    rules = legend.game
    assert set(legend.kinds[1:]) <= {*rules.blocks, *rules.animals, "shorn_sheep"}
    assert {*rules.tags["rock"], *rules.tags["stations"]} <= set(legend.kinds)
    assert set(legend.cast(LOGS)) <= set(rules.tags["logs"])
    assert set(legend.cast(ORES)) <= set(rules.veins)


def test_every_embedded_kind_has_a_name_in_minecraft():
    assert NO_KIND not in load_legend("1.11.2").from_embedded


def test_a_mirrored_frame_keeps_its_rays_on_their_pixels():
    sample = next(samples(0, [1]))
    mirrored = sample.mirrored()
    assert np.allclose(ends_of(mirrored), ends_of(sample) * (-1, 1, 1), atol=1e-3)
    before, after = (
        each.rgb.reshape(GRID[0], 4, GRID[1], 4, 3).sum((1, 3)).reshape(-1, 3) for each in (sample, mirrored)
    )
    assert (before[sample.pixels] == after[mirrored.pixels]).all()


def test_a_tour_shows_the_open_air_and_the_mines():
    env, stage, game = open_world("overworld")
    with env:
        tour = list(itertools.islice(staged_samples(env, stage, load_legend(), 1), 400))
    heights = [sample.eye[1] for sample in tour]
    assert min(heights) < game.sea_level - 5 < game.sea_level < max(heights)
    assert {"air", "stone", "iron_ore", "cobblestone"} <= {KINDS[kind] for sample in tour for kind in sample.kinds}


def test_luantis_rays_end_on_the_faces_of_its_blocks(luanti_installed):
    env, stage, _ = open_world("luanti", view_distance=20)
    with env:
        ends = np.concatenate(
            [*map(ends_of, itertools.islice(staged_samples(env, stage, load_legend("luanti"), 1), 8))]
        )
    assert (np.abs(ends - ends.round()).min(1) < 0.01).mean() > 0.99


def test_a_game_with_no_weights_names_the_command():
    with pytest.raises(InputError, match="optimus calibrate --world minedojo"):
        weights_for("1.11.2")
    assert weights_for("1.16.5") == EMBEDDED


def test_a_resource_pack_prepares_minecraft_without_the_game(pack):
    result = calibrate("minedojo", textures=pack, frames=40, steps=3)
    assert (result.started_from, result.weights) == (EMBEDDED, weights_for("1.11.2"))
    assert load_network(result.weights)[0].kinds == load_legend("1.11.2").kinds
    assert result.before["within_reach"]["rays"] == result.after["within_reach"]["rays"] > 0
    with pytest.raises(InputError, match="--world minedojo"):
        calibrate("overworld", textures=pack)


def test_weights_that_come_out_worse_do_not_replace_those_in_use(monkeypatch):
    monkeypatch.setattr("optimus.training.fit.MUON_RATE", 100)
    assert calibrate("overworld", frames=20, steps=3).weights is None
    assert find_weights("overworld") == EMBEDDED
    assert not calibrated_weights("overworld").exists()


def test_a_file_of_another_kind_is_never_overwritten(tmp_path):
    (path := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="perception weights"):
        calibrate("overworld", out=path)
    assert path.read_text() == "mine"


def test_out_leaves_the_weights_and_nothing_else(tmp_path, capsys):
    with pytest.raises(SystemExit) as stop:
        main(["calibrate", "--world", "overworld", "--frames", "4", "--steps", "1", "--out", str(tmp_path / "new/own")])
    assert stop.value.code == 0
    assert capsys.readouterr().out.count("within_") == 2
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "new", tmp_path / "new/own"]


def test_an_out_that_cannot_be_written_is_refused_before_any_training(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot write"):
        calibrate("overworld", out=tmp_path / "file/own", on_step=pytest.fail)


def test_the_weights_that_play_take_one_calibration_at_a_time():
    with locked(calibrated_weights("overworld").parent, "testing"), pytest.raises(InputError, match="Another process"):
        calibrate("overworld", on_step=pytest.fail)
