"""Which planner and reflector an agent gets, for its backbone and for what an ablation leaves out."""

from collections.abc import Collection

from optimus.backbones.backbone import Backbone
from optimus.core.ablation import Ablation, retrievable
from optimus.memory.memory import Memory
from optimus.planner.model import ModelPlanner
from optimus.planner.recalled import RecalledPlanner
from optimus.planner.strategy import Knowledge, Strategy
from optimus.reflector.cases import CaseJudge
from optimus.reflector.model import ModelJudge
from optimus.reflector.reflector import Reflector


def planner_for(
    knowledge: Knowledge, memory: Memory, backbone: Backbone | None, without: Collection[Ablation], repair: bool
) -> Strategy:
    plans = memory if "complete" in retrievable(without) else Memory.empty()
    if backbone:
        return ModelPlanner(backbone, knowledge, plans, use_graph="knowledge" not in without, repair=repair)
    return RecalledPlanner(plans, knowledge.rules) if "knowledge" in without else knowledge


def reflector_for(memory: Memory, backbone: Backbone | None, without: Collection[Ablation]) -> Reflector:
    judge = None if "reflection" in without else ModelJudge(backbone, memory) if backbone else CaseJudge()
    return Reflector(memory, judge, retrievable(without), keeps_cases=memory.learns and "experience" not in without)
