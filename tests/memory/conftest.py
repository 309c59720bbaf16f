import json

import gymnasium
import numpy as np
import pytest

import optimus  # noqa: F401  (registers the world)
from optimus.backbones.clip_files import CONFIG, DEFAULT_CLIP, WEIGHTS
from optimus.core.experience import Case, Clip, Evidence, Lesson, Opinion, PastPlan, Signs
from optimus.core.goal import Goal, Step
from optimus.memory.memory import Memory
from optimus.memory.places import database_at
from optimus.memory.rows import ClipRow, Rows, digest
from optimus.memory.store import Store

STARTS = {"forest": {"biome": "forest"}, "sea": {"biome": "sea"}, "cave": {"hollow": "cave"}}
TINY_CLIP = {
    "embed_dim": 16,
    "vision_cfg": {"image_size": 32, "layers": 1, "width": 64, "patch_size": 16},
    "text_cfg": {"width": 16, "heads": 1, "layers": 1},
}


@pytest.fixture(scope="session")
def views():
    """Six frames of a turn on the spot, in each place."""
    with gymnasium.make("optimus/Overworld-v0") as env:

        def look_around(options):
            env.reset(seed=3, options=options)
            return tuple(env.step({"camera": [2, 60]})[0]["rgb"].copy() for _ in range(6))

        return {place: look_around(options) for place, options in STARTS.items()}


@pytest.fixture(scope="session")
def lesson(views):
    def case(place, sub_goal, *opinion, **signs):
        clip = Clip(views[place], sub_goal, Signs(**signs), "a [b]bucket", place, {"stick": 2}, (sub_goal, "craft"))
        return Case(clip, Opinion(*opinion), opinion[0] != "replan")

    cases = (
        case("forest", "mine oak_log", "continue", done=0.3),
        case("sea", "mine oak_log", "replan", "in_water", wet=1),
        case("cave", "mine iron_ore", "continue"),
        case("cave", "mine iron_ore", "complete", done=1),
    )
    plan = PastPlan("a stick", Goal("stick"), (Step("craft", "stick", 4, inputs={"oak_planks": 2}),), True, 90)
    return Lesson("1.16.5", cases, (plan,), (Evidence("mine", "dirt", 1, source="dirt", height=64),) * 2)


@pytest.fixture(scope="session")
def taught(lesson, tmp_path_factory):
    """Frozen, with the lesson in it."""
    path = tmp_path_factory.mktemp("taught")
    with Memory.open(path) as memory:
        memory.learn(lesson)
    with Memory.open(path, learns=False) as memory:
        yield memory


@pytest.fixture
def memory(tmp_path):
    with Memory.open(tmp_path / "memory") as memory:
        yield memory


@pytest.fixture
def store(memory):
    """A second writer to `memory`."""
    store = Store(database_at(memory.file.parent, writes=True))
    yield store
    store.database.close()


@pytest.fixture
def put(store):
    """Stores clips by their vectors, for tests that need more of them than CLIP has time for."""

    def add(vectors, sub_goal="mine dirt", verdict="continue", image=b"x"):
        signs, vectors = np.zeros(len(Signs._fields)).tobytes(), [vector.astype("<f2") for vector in vectors]
        facts = sub_goal, verdict, None, True, "{}", signs, DEFAULT_CLIP
        rows = [ClipRow(digest(vector, sub_goal), *facts, vector.tobytes(), (image,)) for vector in vectors]
        store.take(digest(*(row.key for row in rows)), Rows(rows))

    return add


@pytest.fixture(scope="session")
def tiny_clip(tmp_path_factory):
    """A folder with another, untrained open_clip model."""
    import open_clip
    from safetensors.torch import save_file

    folder = tmp_path_factory.mktemp("tiny_clip")
    (folder / CONFIG).write_text(json.dumps({"model_cfg": TINY_CLIP}))
    save_file(open_clip.CLIP(**TINY_CLIP).state_dict(), folder / WEIGHTS)
    return str(folder)
