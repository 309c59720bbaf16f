from pathlib import Path

import av
import numpy as np
import pytest

from optimus.core.events import Acted
from optimus.recording.video import filming

LAST_FRAMES = 40


def frames_of(path):
    with av.open(str(path.absolute())) as container:
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]


@pytest.mark.parametrize(
    ("size", "speed", "stored"), [((360, 640), 3, (360, 640)), ((101, 75), 1, (100, 74)), ((2, 2), 20, (2, 2))]
)
def test_a_frame_every_few_ticks_in_a_form_that_browsers_play(tmp_path, config, play, size, speed, stored):
    path = tmp_path / "video.mp4"
    with filming(config.make_env(size), path, speed) as film:
        play(film.env, film)
    assert [frame.shape[:2] for frame in frames_of(path)] == [stored] * (100 // speed + LAST_FRAMES)
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        assert (stream.codec_context.name, stream.codec_context.pix_fmt, stream.average_rate) == ("h264", "yuv420p", 20)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_it_shows_the_world_in_its_true_colours(tmp_path, config, play):
    env = config.make_env((360, 640))
    with filming(env, tmp_path / "video.mp4", 20) as film:
        play(film.env, film)
    error = (frames_of(tmp_path / "video.mp4")[-1].astype(int) - env.render())[80:300]
    assert np.abs(error).mean() < 4


def test_an_interrupted_film_is_finished(tmp_path, config, play):
    def interrupt(event):
        if isinstance(event, Acted) and event.tick == 27:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), filming(config.make_env(), tmp_path / "video.mp4", 3) as film:
        play(film.env, film, interrupt)
    assert len(frames_of(tmp_path / "video.mp4")) == 9


def test_a_colon_in_the_path_is_no_protocol(tmp_path, monkeypatch, config, play):
    monkeypatch.chdir(tmp_path)
    with filming(config.make_env(), Path("take:1.mp4"), 20) as film:
        play(film.env, film)
    assert frames_of(tmp_path / "take:1.mp4")
