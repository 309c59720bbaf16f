"""Writes what one launch of the game reads: its settings, a new world with our mod, and the night-vision shader."""

import math
import shutil
import tomllib
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from optimus.core.errors import ServiceError
from optimus.core.game import Body
from optimus.worlds.luanti.options import Settings
from optimus.worlds.luanti.screen import DEGREES_PER_PIXEL
from optimus.worlds.overworld.workshop import STATION_PITCH, STATION_RANGE, STATION_YAW

WORLD, CONFIG = "world", "minetest.conf"
MAPBLOCK = 16
WIDE = 1.6  # on a narrower frame the game widens the field of view,
MOST_WIDENING = 1.4  # by at most this factor

SHADER = Path("nodes_shader/opengl_vertex.glsl")
LIGHTING = "varColor = clamp(color, 0.0, 1.0);"
# A floor under the light, which differs by face as daylight does, so that edges still show.
NIGHT_VISION = """
    float faceShade = dot(inVertexNormal * inVertexNormal, vec3(0.67, inVertexNormal.y < 0.0 ? 0.45 : 1.0, 0.84));
    color.rgb = max(color.rgb, vec3(0.8 * (faceShade > 0.0 ? faceShade : 1.0)));
"""


def furnish(home: Path, data: Path, settings: Settings, body: Body, seed: int, frame_cap: int) -> None:
    table = tomllib.loads((files("optimus") / "data" / "luanti" / "launch.toml").read_text(encoding="utf-8"))
    shutil.copytree(Path(__file__).with_name("mod"), home / WORLD / "worldmods" / "optimus")
    _write_settings(home / WORLD / "world.mt", table["world"])
    height, width = settings.image_size
    mapblocks = math.ceil(settings.view_distance / MAPBLOCK)
    chosen = {
        "fixed_map_seed": seed,
        "screen_w": width,
        "screen_h": height,
        "fov": body.field_of_view / min(max(math.sqrt(WIDE * height / width), 1), MOST_WIDENING),
        "viewing_range": settings.view_distance,
        "max_block_send_distance": mapblocks + 1,
        "max_block_generate_distance": mapblocks,
        "mouse_sensitivity": DEGREES_PER_PIXEL,
        "fps_max": frame_cap,
        "fps_max_unfocused": frame_cap,
        "shader_path": home / "shaders",
        "optimus_station_range": STATION_RANGE,
        "optimus_station_pitch": STATION_PITCH,
        "optimus_station_yaw": STATION_YAW,
    }
    _write_settings(home / CONFIG, table["settings"] | chosen)
    if settings.night_vision:
        _write_night_vision(data / "client" / "shaders" / SHADER, home / "shaders" / SHADER)


def _write_settings(path: Path, settings: Mapping[str, object]) -> None:
    lines = (
        f"{name} = {str(value).lower() if isinstance(value, bool) else value}\n" for name, value in settings.items()
    )
    path.write_text("".join(lines), encoding="utf-8")


def _write_night_vision(installed: Path, copy: Path) -> None:
    """No setting lights a cave: unlit rock is pure black at any gamma."""
    source = installed.read_text(encoding="utf-8") if installed.is_file() else ""
    if LIGHTING not in source:
        raise ServiceError(f"{installed} is not the shader of Minetest 5.6. Pass night_vision=False to go without.")
    copy.parent.mkdir(parents=True)
    copy.write_text(source.replace(LIGHTING, NIGHT_VISION + LIGHTING), encoding="utf-8")
