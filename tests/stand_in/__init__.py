"""The embedded world, served to the real `minedojo` package in place of its bridge to the Java game.

    gymnasium.make("optimus/MineDojo-v0", bridge=tests.stand_in.bridge.StandIn)

It has 1.11.2's names and recipes and the quirks of MineDojo's mod, as read from its source. A benchmark can import it
with the repository's root on its path.
"""
