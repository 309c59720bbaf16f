"""A game's rules as plain data. The world enforces them; planner and controller only read them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

TICKS_PER_HARDNESS = 30
TICKS_PER_HARDNESS_IN_VAIN = 100  # with a tool to which the block drops nothing


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    stack: int
    durability: int = 0  # uses when new; 0 for what does not wear
    burn_ticks: int = 0
    food: int = 0  # points of hunger that eating it stills
    saturation: float = 0
    damage: float = 1  # of a blow with it
    swing_ticks: int = 10  # between two blows


@dataclass(frozen=True, slots=True)
class Drop:
    """With probability `chance`, between `low` and `high` of `item`; failing that, one of `otherwise`."""

    item: str
    low: int = 1
    high: int = 1
    chance: float = 1.0
    otherwise: str | None = None

    @property
    def items(self) -> tuple[str, ...]:
        return (self.item, self.otherwise) if self.otherwise else (self.item,)


@dataclass(frozen=True, slots=True)
class Block:
    name: str
    hardness: float  # infinite for what cannot be dug
    speeds: Mapping[str, float]  # tool -> how many times faster than the hand
    tools: frozenset[str]  # it drops only to these; empty when the hand will do
    drops: tuple[Drop, ...]
    tool_drops: Mapping[str, tuple[Drop, ...]] = field(default_factory=dict)  # replace `drops`, as shears on leaves
    resists_others: bool = False  # only `tools` break it at all

    def yields_to(self, tool: str | None) -> bool:
        return not self.tools or tool in self.tools

    def drops_to(self, tool: str | None) -> tuple[Drop, ...]:
        return self.tool_drops.get(tool or "", self.drops if self.yields_to(tool) else ())


@dataclass(frozen=True, slots=True)
class Animal:
    """Any creature worth hunting, monsters included."""

    name: str
    health: int
    drops: tuple[Drop, ...]


@dataclass(frozen=True, slots=True)
class Harvest:
    """What using `tool` on a liquid or a living animal gives. To fill a tool uses it up; to shear only wears it."""

    action: str  # "fill" or "shear"
    source: str
    tool: str
    drop: Drop


@dataclass(frozen=True, slots=True)
class Source:
    """A block or animal that occurs in nature, with an estimate of the effort of getting at it."""

    name: str
    trip: float  # ticks to reach the first one, digging aside
    each: float  # ticks to reach the next and pick up what it drops
    height: int | None = None  # where to dig for it, if it is buried
    descent: int = 0  # blocks of rock dug on the way down to `height`
    rock: int = 0  # blocks of rock dug for each one found
    kin: str = ""  # shared by sources of which the nearest will do, though some are a little slower to dig


@dataclass(frozen=True, slots=True)
class Ingredient:
    """`count` of any mix of `items`."""

    items: tuple[str, ...]
    count: int


@dataclass(frozen=True, slots=True)
class Recipe:
    action: str  # "craft" or "smelt"
    item: str
    count: int
    ingredients: tuple[Ingredient, ...]
    station: str | None = None
    ticks: int = 0  # time in the station, paid for with fuel
    returns: tuple[tuple[str, int], ...] = ()  # containers handed back, such as a cake's buckets


@dataclass(frozen=True, slots=True)
class Vein:
    """How a block is scattered through the rock of each 16x16 chunk."""

    block: str
    size: int
    tries: int
    low: int
    high: int  # inclusive
    best_height: int  # where to stand when digging for it
    per_chunk: float  # mean blocks
    peaked: bool = False  # most common midway between `low` and `high`, instead of even


@dataclass(frozen=True, slots=True)
class Body:
    """The player, in blocks, ticks and degrees."""

    width: float
    height: float
    eye_height: float
    reach: float
    field_of_view: float  # vertical
    walk_speed: float  # blocks a tick
    sprint_speed: float
    safe_fall: int
    dig_pause: int  # ticks between breaking one block and starting the next
    pickup_delay: int
    slots: int
    health: int
    air: int
    food: int = 20
    healing_food: int = 18  # health returns only at this level of food or above
    sprinting_food: int = 7
    eat_ticks: int = 32
    melee_reach: float = 3.0
    unsteady_digging: int = 5  # times slower off the ground, and again under water
    jump_ticks: int = 4  # to rise one block
    swim_speed: float = 0.1
    snow_depth: float = 0  # by which a layer of it lifts the feet


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    body: Body
    items: Mapping[str, Item]
    blocks: Mapping[str, Block]
    recipes: Mapping[str, tuple[Recipe, ...]]  # by product
    veins: Mapping[str, Vein]  # by block
    tags: Mapping[str, tuple[str, ...]]  # named groups: "logs", "leaves", "falling", ...
    sea_level: int  # the open air is never much lower
    lava_level: int  # caves are full of it up to here
    animals: Mapping[str, Animal] = field(default_factory=dict)
    harvests: tuple[Harvest, ...] = ()
    sources: Mapping[str, Source] = field(default_factory=dict)  # by block or animal
    words: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # what players say -> the items they mean
    sets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the same, where they mean one of each

    @property
    def title(self) -> str:
        return f"Minecraft {self.name}" if self.name[0].isdigit() else self.name.title()

    @property
    def rubble(self) -> tuple[str, ...]:
        """What digging yields in plenty."""
        return *self.tags["filler"], *self.tags["falling"]

    def weapon(self, held: str | None) -> Item:
        """What a blow is struck with: an item, or the fist."""
        return self.items.get(held or "", Item("", 0))

    def dig_ticks(self, block: str, tool: str | None, *, grounded: bool = True, submerged: bool = False) -> float:
        """Whole ticks to break `block` holding `tool`: 0 when a touch does it, infinite when nothing does."""
        rule = self.blocks[block]
        if rule.resists_others and not rule.yields_to(tool):
            return math.inf
        slower = self.body.unsteady_digging
        speed = rule.speeds.get(tool or "", 1.0) / (1 if grounded else slower) / (slower if submerged else 1)
        ticks = rule.hardness * (TICKS_PER_HARDNESS if rule.yields_to(tool) else TICKS_PER_HARDNESS_IN_VAIN) / speed
        if math.isinf(ticks):
            return ticks
        return 0 if ticks <= 1 else math.ceil(round(ticks, 6))
