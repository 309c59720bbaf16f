"""Skills at work in one episode: picks one that fits a goal, runs it in the sandbox, and keeps its record."""

import ast
import functools
from collections.abc import Mapping, Sequence

from optimus.controller.failure import StepFailedError
from optimus.core.errors import InputError
from optimus.core.events import FellBack, Said, SkillEnded, SkillStarted
from optimus.core.game import Game
from optimus.core.goal import Goal, Step
from optimus.core.rules import load_game
from optimus.core.skill import COMPILED, Skill, SkillError, SkillRun, fault, parse, reachable
from optimus.memory.library import Library
from optimus.planner.knowledge import LearnedKnowledge
from optimus.planner.task import parse_task
from optimus.skills.orders import meaning
from optimus.skills.performer import Performer
from optimus.skills.primitives import ITEM_FIRST, Primitives
from optimus.skills.sandbox import Sandbox


class Practice:
    def __init__(
        self, performer: Performer, knowledge: LearnedKnowledge, sandbox: Sandbox, library: Library | None
    ) -> None:
        self._performer, self._avatar, self._emit = performer, performer.avatar, performer.emit
        self._knowledge, self._sandbox, self._library = knowledge, sandbox, library
        self._failed: set[str] = set()
        self.runs: list[SkillRun] = []

    def use_skill_in_place_of(self, step: Step, later: Sequence[Step]) -> bool:
        """A plan crafts and smelts from what is at hand, and a skill compiled from another plan cannot better that."""
        goal = Goal(step.item, step.count, step.alternatives).on_top_of(self._avatar.inventory)
        return self.use_skill_for(goal, later, unless_by=None if step.source else COMPILED)

    def use_skill_for(self, goal: Goal, later: Sequence[Step] = (), unless_by: str | None = None) -> bool:
        """Returns whether there was one to try. One that fails is not offered again in this episode."""
        offered = fitting(self._library, goal, self._avatar.game) if self._library is not None else []
        skill = next((skill for skill in offered if skill.name not in self._failed and skill.author != unless_by), None)
        if skill is None or goal.is_met(self._avatar.inventory):
            return False
        try:
            self.follow(skill, goal, later=later)
        except SkillError as error:
            self._failed.add(skill.name)
            self._emit(FellBack(self._avatar.tick, f"planning, since a skill failed: {error}"))
        return True

    def follow(
        self,
        skill: Skill,
        goal: Goal | None,
        *,
        beside: Sequence[Skill] = (),
        later: Sequence[Step] = (),
        insists: bool = True,
    ) -> None:
        """Raises `SkillError` if it fails. Skills `beside` it go before the library's.

        If it `insists`, the skill is repeated for as long as it gains something, and fails unless that meets `goal`.
        """
        avatar, began, failure = self._avatar, self._avatar.tick, None
        primitives = Primitives(self._performer, self._knowledge, goal, later)
        callees = callees_of(skill, beside, self._library)
        arguments: Mapping[str, int] = {"count": goal.count} if goal and skill.takes_count else {}
        self._emit(SkillStarted(began, skill.name, skill.author))
        try:
            check(skill, callees, avatar.game, self._sandbox)
            before = avatar.inventory
            self._sandbox.run(skill, callees, primitives.api, arguments, self._say)
            while insists and goal and not goal.is_met(avatar.inventory):
                if (held := goal.held(avatar.inventory)) <= goal.held(before):
                    raise SkillError(f"{skill.name} ended with {held} of {goal.count} {goal.item}.")
                before = avatar.inventory
                self._sandbox.run(skill, callees, primitives.api, arguments, self._say)
        except SkillError as error:
            failure = str(error)
            raise
        except BaseException:
            failure = None if goal else "cut short"  # an episode may end the moment that its goal is met
            raise
        finally:
            failure = failure or ("short of its goal" if goal and not goal.is_met(avatar.inventory) else None)
            self.runs.append(SkillRun(skill.key, failure is None, avatar.tick - began))
            self._emit(SkillEnded(avatar.tick, skill.name, failure))

    def _say(self, text: str) -> None:
        self._emit(Said(self._avatar.tick, text))


def word_for(goal: Goal, game: Game) -> str | None:
    """What a skill for it says that it obtains: the item, or the word for its kind if any species will do."""
    if not goal.alternatives:
        return goal.name
    return next((word for word, items in game.words.items() if {*goal.items} <= {*items} and " " not in word), None)


def fitting(library: Library, goal: Goal, game: Game) -> list[Skill]:
    """The best first."""
    word, rules = word_for(goal, game), load_game(game.name)
    return library.obtaining([each for each in library.goals() if _plain(each, rules) == word]) if word else []


@functools.lru_cache(maxsize=4096)
def _plain(wording: str, game: Game) -> str | None:
    """A skill may say "sticks" or "minecraft:stick"."""
    try:
        return word_for(parse_task(wording, game), game)
    except InputError:
        return None


def goal_of(skill: Skill, game: Game, count: int = 1) -> Goal | None:
    if skill.goal is None:
        return None
    try:
        return parse_task(f"{count} {skill.goal}", game)
    except InputError as error:
        raise SkillError(f"{skill.name} says that it obtains {skill.goal}. {error}") from None


def callees_of(skill: Skill, beside: Sequence[Skill], library: Library | None) -> list[Skill]:
    given = {each.name: each for each in beside}
    return reachable(skill, lambda name: given.get(name) or (None if library is None else library.get(name)))


def check(skill: Skill, callees: Sequence[Skill], game: Game, sandbox: Sandbox) -> None:
    """Raises `SkillError` for a wrong type, and for an item that does not exist wherever that is written out."""
    sandbox.check(skill, callees, Primitives.signatures())
    goal_of(skill, game)
    for node in ast.walk(parse(skill.source)):
        match node:
            case ast.Call(func=ast.Name(id=name), args=[ast.Constant(value=str(word)), *_]) if name in ITEM_FIRST:
                try:
                    meaning(name, word, game)
                except StepFailedError as error:
                    raise SkillError(f"{skill.name}, {fault(skill.source, node.lineno, str(error))}") from None
