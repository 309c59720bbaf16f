"""The lifelong loop: propose, try, judge, keep."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from optimus.agent import Agent, Life
from optimus.core.events import Episode, Event, Listener, Started
from optimus.core.goal import Goal, Step
from optimus.evaluation.records import Tape
from optimus.exploration.config import ExploreConfig
from optimus.exploration.directory import ExploreDirectory
from optimus.exploration.keeping import Keeper
from optimus.exploration.lives import enter
from optimus.exploration.logbook import Logbook
from optimus.exploration.methods import ByCode, ByPlan, BySkill, Method
from optimus.exploration.records import Iteration
from optimus.exploration.staff import Staff
from optimus.planner.planner import NoRouteError
from optimus.skills.chronicle import Chronicle
from optimus.skills.curriculum import Prospects
from optimus.skills.practice import fitting
from optimus.skills.tasks import Situation, Task
from optimus.skills.teacher import TEACHER
from optimus.skills.writer import Draft

ROUNDS = 4  # tries at one task


class Explorer:
    def __init__(self, agent: Agent, staff: Staff, config: ExploreConfig, directory: ExploreDirectory) -> None:
        """`directory` must be claimed. What it holds is taken up where it ends."""
        self._agent, self._staff, self._config, self._directory = agent, staff, config, directory
        self.iterations, self._past = directory.iterations(), Chronicle()
        for iteration in self.iterations:
            iteration.enter_in(self._past)

    def explore(self, total: int, listeners: Sequence[Listener] = ()) -> Iterator[Iteration]:
        """Until there have been `total` iterations, or the curriculum has no more to ask."""
        with self._config.make_env() as env:
            life = None
            while len(self.iterations) < total:
                life = life or enter(self._agent, env, self._config, self._directory, self.iterations)
                tape = Tape()
                if (iteration := self._iterate(life, [tape, *listeners])) is None:
                    return
                self._directory.add(iteration, tape)
                self.iterations.append(iteration)
                iteration.enter_in(self._past)
                life = None if iteration.ending == "died" else life
                yield iteration

    def _iterate(self, life: Life, listeners: Sequence[Listener]) -> Iteration | None:
        def emit(event: Event) -> None:
            for listener in listeners:
                listener(event)

        staff, avatar, began, known = self._staff, life.play.avatar, time.perf_counter(), {*self._staff.answers}
        last = self.iterations[-1] if self.iterations and not self.iterations[-1].is_last else None
        round = last.round + 1 if last else 1
        has_past = self.iterations and self.iterations[-1].ending != "died"
        now = self.iterations[-1].after if has_past else Situation.of(avatar, life.controller)
        before, first_frame = last.before if last else now, avatar.observation["rgb"]
        self._agent.recall()
        if (task := last.task if last else staff.curriculum.propose(now, self._past, emit)) is None:
            return None

        goal, logbook = task.gain and task.gain.on_top_of(before.inventory), Logbook(avatar)
        method = self._method(task, goal, now, last)
        started = Started(avatar.tick, task.text, goal, avatar.tick + self._config.max_ticks)
        episode = self._agent.attempt(life, started, method, listeners=[*listeners, logbook])
        after = Situation.of(avatar, life.controller)
        judgement = staff.critic.judge(task, before, after, (first_frame, avatar.observation["rgb"]), emit)
        success = judgement.success and episode.ending != "died"
        return Iteration(
            number=len(self.iterations) + 1,
            task=task,
            round=round,
            method=method.name,
            code=method.code if isinstance(method, ByCode) else "",
            ending=episode.ending,
            error=_error(episode),
            feedback=logbook.feedback,
            success=success,
            critique=judgement.critique,
            judge=judgement.by,
            is_last=success or round == ROUNDS or not self._is_worth_another_try(method, episode, logbook),
            lacking=logbook.cut_short.source if logbook.cut_short and episode.ending == "out_of_time" else None,
            skills=self._keep(task, method, episode, logbook.worked, now) if success else {},
            found=tuple(item for item in logbook.held if item not in self._past.found),
            answers={question: answer for question, answer in staff.answers.items() if question not in known},
            life=sum(each.ending == "died" for each in self.iterations),
            ticks=episode.ticks - started.tick,
            distance=logbook.distance,
            seconds=time.perf_counter() - began,
            before=before,
            after=after,
        )

    def _method(self, task: Task, goal: Goal | None, now: Situation, last: Iteration | None) -> Method:
        agent, staff, steps = self._agent, self._staff, list[Step]()
        if goal:
            with suppress(NoRouteError):
                steps = agent.knowledge.planner.plan(goal, now.holdings, now.uses_left)
        if task.by == TEACHER or task.kind == "store" or not staff.writer:
            # A plan from nothing brings its own kit.
            kit = Prospects(agent.knowledge, now, self._past).kit(steps) if now.inventory else []
            return ByPlan(task, goal, kit, staff.teacher if task.by == TEACHER else None)
        if goal and not last and agent.skills and (skills := fitting(agent.skills, goal, agent.game)):
            return BySkill(skills[0], goal)
        advice = [] if "knowledge" in self._config.without else steps
        draft = Draft(last.code, last.error, last.feedback, last.critique) if last else None
        return ByCode(staff.writer, task, goal, now, advice, draft)

    def _is_worth_another_try(self, method: Method, episode: Episode, logbook: Logbook) -> bool:
        """Code can be mended. A plan goes on only if time ran out while it was getting somewhere, as a tunnel is."""
        if episode.ending == "died":
            return False
        if not isinstance(method, ByPlan):
            return True
        source = self._agent.game.sources.get((logbook.cut_short and logbook.cut_short.source) or "")
        return episode.ending == "out_of_time" and bool(logbook.worked or (source and source.rock > 1))

    def _keep(
        self, task: Task, method: Method, episode: Episode, worked: Sequence[Step], now: Situation
    ) -> dict[str, str]:
        """Returns what became of each skill."""
        if self._agent.skills is None:
            return {}
        keeper = Keeper(self._agent, self._agent.skills)
        if isinstance(method, ByCode) and method.skill and not _error(episode):
            return {method.skill.name: keeper.keep(method.skill, Counter(now.inventory) - Counter(now.worn)).outcome}
        if isinstance(method, ByPlan) and task.gain:
            return {skill.name: keeper.keep(skill, {}).outcome for skill in keeper.compiled(task.gain, worked)}
        return {}


def _error(episode: Episode) -> str:
    reasons = {"out_of_time": f"Time ran out during: {episode.detail}", "died": f"Died by {episode.detail}"}
    return reasons.get(episode.ending, episode.detail or "")
