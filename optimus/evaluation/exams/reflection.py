"""The suite `reflection`: a verdict on each of a set of held-out clips, against what hindsight says of it."""

from collections.abc import Collection, Iterable
from functools import partial

from optimus.core.ablation import Ablation, retrievable
from optimus.core.events import Listener
from optimus.core.experience import Case
from optimus.evaluation.exams.marking import ExamReport, answer, summarise
from optimus.evaluation.exams.paper import Marks, Paper, Question
from optimus.evaluation.suite_file import BUILT_IN
from optimus.memory.memory import Memory
from optimus.reflector.judge import Judge

CLIPS = BUILT_IN / "reflection.sqlite"


def held_out() -> list[Case]:
    with Memory.open(CLIPS, learns=False) as clips:
        return list(clips.cases())


def reflection_questions(
    judge: Judge, cases: Iterable[Case], memory: Memory, without: Collection[Ablation] = (), use_frames: bool = True
) -> list[Question]:
    """A clip's group is its true verdict. The judge gets the clip alone, with what `memory` recalls for it."""

    def ask(case: Case, emit: Listener) -> Marks:
        matches = memory.recall(case.clip, verdicts=retrievable(without), use_frames=use_frames)
        opinion, truth = judge.judge(case.clip, matches, 0, emit), case.opinion
        checks = {"predicament": opinion == truth} if truth.predicament else {}
        said = " ".join(filter(None, [opinion.verdict, opinion.predicament]))
        return Marks(correct=opinion.verdict == truth.verdict, said=said, checks=checks)

    return [Question(f"clip {index}", case.opinion.verdict, partial(ask, case)) for index, case in enumerate(cases)]


def score_judge(
    judge: Judge, cases: Iterable[Case], memory: Memory, without: Collection[Ablation] = (), use_frames: bool = True
) -> ExamReport:
    """The suite's figures for any judge on any clips, with nothing written."""
    answers = [answer(question)[0] for question in reflection_questions(judge, cases, memory, without, use_frames)]
    return summarise(Paper(suite="reflection", backbone=judge.name, without=tuple(without)), answers, memory.name)
