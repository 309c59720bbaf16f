"""The ways out of the predicaments that the reflector can name."""

from optimus.controller.exploring import Explorer
from optimus.controller.legs import Legs
from optimus.controller.senses import Senses
from optimus.core.experience import Predicament
from optimus.core.goal import Step


class Escapes:
    def __init__(self, senses: Senses, legs: Legs, explorer: Explorer) -> None:
        self._senses, self._avatar, self._map, self._legs = senses, senses.avatar, senses.map, legs

    def escape(self, predicament: Predicament, step: Step) -> None:
        pass
