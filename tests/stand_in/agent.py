"""Importing this makes the stand-in MineDojo's game for the whole process, also in an evaluation's worker:

python -m tests.stand_in.agent calibrate --world minedojo
python -m tests.stand_in.agent eval --world minedojo --agent tests.stand_in.agent:Agent ...
"""

import gymnasium

from optimus import Agent
from optimus.cli import main
from tests.stand_in.bridge import StandIn

__all__ = ["Agent"]

gymnasium.spec("optimus/MineDojo-v0").kwargs["bridge"] = StandIn

if __name__ == "__main__":
    main()
