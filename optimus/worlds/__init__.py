"""The games that the agent plays, behind the contract in `optimus.core.contract`."""
