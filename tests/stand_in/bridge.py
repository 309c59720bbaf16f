"""The stand-in's side of MineDojo's bridge: a mission as XML, then lines of commands in and a report out."""

from collections import Counter
from dataclasses import replace

import numpy as np

from optimus.core.contract import KEYS
from optimus.worlds.minedojo.installation import import_minedojo
from optimus.worlds.overworld.env import Overworld
from optimus.worlds.overworld.inventory import Stack
from optimus.worlds.overworld.options import BIOMES
from optimus.worlds.overworld.palette import NAMES
from optimus.worlds.overworld.player import Player
from tests.stand_in import sensors
from tests.stand_in.overlay import draw_over
from tests.stand_in.server import Server
from tests.stand_in.vocabulary import new, old

UNSEEN_STYLE = 1000
SERVER_VERBS = ("chat", "smeltNearby", "craft", "craftNearby", "equip", "place")
HAVE_SCREENS = ("crafting_table", "furnace", "chest")
WEATHER = {"sun_brightness": 1, "sky_light_level": 1, "light_level": 15, "is_raining": False, "can_see_sky": True}
PLACE = {"biome_id": 1, "biome_rainfall": 0.4, "biome_temperature": 0.8, "sea_level": 63}


class StandIn:
    def __init__(self, style=UNSEEN_STYLE, view_distance=48, pitches_with_view=False):
        """`pitches_with_view` casts rays as MineDojo's later commits do, and not as its published package."""
        self._look, self._pitches_with_view = {"style": style, "view_distance": view_distance}, pitches_with_view
        self.is_terminated = self.is_closed = self.has_crashed = self.is_screen_open = False

    def reset(self, _episode, missions):
        (mission,), lists = missions, import_minedojo().sim.mc_meta.mc
        size = tuple(int(mission.findtext(f".//{{*}}{side}")) for side in ("Height", "Width"))
        generator = next(mission.iter("{*}DefaultWorldGenerator", "{*}BiomeGenerator"))
        self.seed, self._world = int(generator.get("seed")), Overworld(size, **self._look)
        biome = next((name for name in BIOMES if str(lists.BIOMES_MAP.get(name, "")) == generator.get("biome")), None)
        placement = mission.find(".//{*}Placement")
        start = {"biome": biome} if placement is None else {"position": [placement.get(axis) for axis in "xyz"]}
        self._world.reset(seed=self.seed, options=start)

        self.simulation = simulation = self._world.simulation
        simulation.game = replace(simulation.game, body=replace(simulation.game.body, eat_ticks=2))
        for row in mission.iter("{*}InventoryObject"):
            item = new(row.get("type"), int(row.get("metadata")))
            stack = Stack(item, int(row.get("quantity")), simulation.game.items[item].durability)
            simulation.inventory.slots[int(row.get("slot"))] = stack
        self.server, self._spawn = Server(simulation), simulation.player.position

        rays = [[ray.get(key) for key in ("pitch", "yaw", "distance")] for ray in mission.iter("{*}RayOffset")]
        self._rays = np.array(rays, float)
        self._grid = [[int(corner.get(axis)) for axis in "xyz"] for corner in mission.iterfind(".//{*}Grid/*")]
        self._tallies = {"stat": {}, "achievement": {}}
        for group, name in (keys for keys in lists.ALL_STAT_KEYS if len(keys) == 2):
            self._tallies[group][name] = 0
        self._used, self._sent, self._was_sneaking = Counter(), [], False
        self._from_server = self._ask_server()
        return {0: self._report(has_died=False)}

    def step(self, texts):
        step_tuple = import_minedojo().sim.bridge.bridge_env.bridge_env.StepTuple
        if self.is_terminated:
            raise RuntimeError("Attempted to step an environment server with done=True")
        if self.has_crashed:
            self.is_terminated = True
            return step_tuple(False, None)
        commands, simulation = dict(line.split(" ", 1) for line in texts[0].splitlines()), self.simulation
        # The server acts a tick after the client, and its answer takes another.
        arrived, aimed = self._sent, simulation.aim()
        self._sent = [(verb, commands[verb], aimed) for verb in SERVER_VERBS if commands.get(verb, "none") != "none"]
        keys = {key: int(commands[key]) for key in KEYS}
        if keys["use"] and aimed and NAMES[simulation.voxels[aimed[0]]] in HAVE_SCREENS:
            self.is_screen_open |= not (self._was_sneaking and simulation.inventory.held)
        self._was_sneaking = keys["sneak"]
        simulation.player.turn(*map(float, commands["camera"].split()))
        if not self.server.is_spectating:
            self._tick({} if self.is_screen_open else keys)
        for message in arrived:
            self.server.handle(*message)
        if has_died := simulation.player.death is not None:
            self._respawn()
        return step_tuple(True, {0: self._report(has_died)})

    def close(self):
        self.is_closed = True

    def _tick(self, keys):
        tool = self.simulation.inventory.slots[0]
        uses_left = tool and tool.uses_left
        self.simulation.tick(keys)
        if tool and tool.uses_left < uses_left:
            self._used[old(tool.item)[0]] += 1

    def _respawn(self):
        player, inventory = self.simulation.player, self.simulation.inventory
        self._tallies["stat"]["deaths"] += 1
        self.simulation.voxels.follow(self._spawn)
        Player.__init__(player, player.body, player.voxels, self._spawn, 0.0, player.hunger)
        inventory.slots[:], inventory.worn[:] = [None] * len(inventory.slots), [None] * len(inventory.worn)

    def _ask_server(self):
        voxels = {"voxels": sensors.voxels(self.simulation, *self._grid)} if self._grid else {}
        return {"inventory": sensors.slots(self.simulation), **voxels}

    def _report(self, has_died):
        player, stale = self.simulation.player, self._from_server
        self._from_server = self._ask_server()
        report = {
            "pov": draw_over(self._world.observe()["rgb"], self.simulation)[::-1].tobytes(),
            **dict(zip(("xpos", "ypos", "zpos"), player.position, strict=True)),
            "pitch": player.pitch,
            "yaw": player.yaw % 360,  # the game does not wrap it to ±180
            **{"life": player.health, "food": player.hunger.food, "saturation": player.hunger.saturation},
            **{"air": player.air, "armor": 0, "xp": 0, "is_sleeping": False, "living_death_event_fired": has_died},
            **{f"nearby_{station}": self.server.faces(station) for station in ("crafting_table", "furnace")},
            "stat": self._tallies["stat"] | {"use_item": {"minecraft": Counter(self._used)}},
        }
        if len(self._rays):
            report["rays"] = sensors.rays(self.simulation, self._rays, self._pitches_with_view)
        return self._tallies | report | stale | WEATHER | PLACE
