import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from optimus.memory.buffers import CLIP_FRAMES, ClipBuffer
from optimus.memory.pictures import KEYFRAMES, keyframes


def flat(shade):
    return np.full((20, 32, 3), shade, np.uint8)


def shades(buffer):
    return [frame[0, 0, 0] for frame in buffer.frames]


@given(st.lists(st.integers(1, 20), min_size=1, max_size=120))
def test_a_frame_a_second_is_kept_in_order_with_the_first_and_the_latest(holds):
    buffer, ticks = ClipBuffer(), list(itertools.accumulate(holds))
    for number, tick in enumerate(ticks):
        buffer.add(flat(number), tick)
    sampled = [next(group)[0] for _, group in itertools.groupby(enumerate(ticks), lambda entry: entry[1] // 20)]
    kept = shades(buffer)
    assert len(kept) == min(len(sampled), CLIP_FRAMES)
    assert kept == [number for number in sampled if number in kept]
    assert (kept[0], kept[-1]) == (sampled[0], sampled[-1])


def test_a_long_stare_does_not_push_out_what_came_before():
    buffer, story = ClipBuffer(), list(range(0, 200, 20))
    for second, shade in enumerate(story + [255] * 100):
        buffer.add(flat(shade), 20 * second)
    assert shades(buffer) == story + [255] * 6


def test_frames_are_copied_and_clearing_starts_afresh():
    buffer, frame = ClipBuffer(), flat(1)
    buffer.add(frame, 0)
    frame[:] = 2
    assert shades(buffer) == [1]
    buffer.clear()
    buffer.add(frame, 1)
    assert shades(buffer) == [2]


@given(st.integers(1, CLIP_FRAMES))
def test_keyframes_end_with_the_last_and_are_their_own_keyframes(count):
    chosen = keyframes(range(count))
    assert (len(set(chosen)), chosen[-1]) == (min(count, KEYFRAMES), count - 1)
    assert keyframes(chosen) == chosen
