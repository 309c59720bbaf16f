"""The embedded world's names as the game would give them, and back."""

from optimus.worlds.minedojo.names import old_forms

# What the embedded world has and 1.11.2 lacks passes for the nearest thing.
OLD = {"cornflower": ("red_flower", 1), "lily_of_the_valley": ("red_flower", 3), "smooth_stone": ("stone", 6)}
OLD |= old_forms()
NEW = {form: name for name, form in old_forms().items()}
SHOWN = {
    "grass": "grass block",
    "tallgrass": "grass",
    "deadbush": "dead bush",
    "log": "wood",
    "planks": "wooden planks",
    "sapling": "oak sapling",
    "lapis_ore": "lapis lazuli ore",
    "lapis_block": "lapis lazuli block",
    "stonebrick": "stone bricks",
    "reeds": "sugar cane",
    "yellow_flower": "flower",
    "red_flower": "flower",
} | {f"{kind}_block": f"block of {kind}" for kind in ("coal", "iron", "gold", "redstone", "diamond")}


def old(name):
    return OLD.get(name, (name, 0))


def new(name, variant=0):
    return NEW.get((name, variant), name)


def shown(name):
    """A block's display name, and its variant."""
    name, variant = old(name)
    return SHOWN.get(name, name.replace("_", " ")), variant
