"""Verdicts against hindsight on the held-out clips, beside simpler judges: `python benchmarks/reflection.py`.

Whatever a baseline has to tune, it tunes on the starter memory's clips, which are all that the reflector has too.
"""

from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np

from optimus.core.experience import VERDICTS, Case, Clip, Opinion
from optimus.evaluation.exams.reflection import held_out, score_judge
from optimus.evaluation.statistics import mean_of
from optimus.memory.embedding import Embedder
from optimus.memory.memory import Memory
from optimus.reflector.cases import CaseJudge

GOING_WELL = ["mining {}", "walking up to {}", "digging a tunnel in search of {}"]
GOING_BADLY = ["swimming in the open sea", "stuck in a hole", "lost in an empty land", "far from any {}"]


class Rule:
    """A judge by one number. Like the reflector, it reads from the inventory whether the sub-goal is complete."""

    def __init__(self, name: str, alarm: Callable[[Clip], float], cases: Sequence[Case]) -> None:
        self.name, self._alarm = name, alarm
        well, badly = (np.array([alarm(c.clip) for c in cases if c.opinion.verdict == v]) for v in VERDICTS[1:])
        self._limit = max([*well, *badly], key=lambda limit: (well < limit).mean() + (badly >= limit).mean())

    def judge(self, clip: Clip, *_: object) -> Opinion:
        if clip.signs.done == 1:
            return Opinion("complete")
        return Opinion("replan" if self._alarm(clip) >= self._limit else "continue")


def zero_shot(embedder: Embedder) -> Callable[[Clip], float]:
    def alarm(clip: Clip) -> float:
        vector, item = embedder.of_frames([clip.frames])[0], clip.sub_goal.split()[-1].replace("_", " ")
        badly, well = (
            fmean(float(embedder.encoder().text(f"Minecraft, {text.format(item)}") @ vector) for text in texts)
            for texts in (GOING_BADLY, GOING_WELL)
        )
        return badly - well

    return alarm


def main() -> None:
    cases, starter = held_out(), Memory.starter()
    known, embedder = list(starter.cases()), Embedder(starter.stats().clip_model)
    starter._embedder = embedder  # so that no clip is embedded twice
    reports = {
        "Retrieved cases": score_judge(CaseJudge(), cases, starter),
        "The same, frames left out": score_judge(CaseJudge(), cases, starter, use_frames=False),
        "Successes only": score_judge(CaseJudge(), cases, starter, ["failures"]),
        "Failures only": score_judge(CaseJudge(), cases, starter, ["successes"]),
        "An empty pool": score_judge(CaseJudge(), cases, Memory.empty()),
        "A timer": score_judge(Rule("timer", lambda clip: clip.signs.overdue, known), cases, Memory.empty()),
        "Zero-shot CLIP": score_judge(Rule("clip", zero_shot(embedder), known), cases, Memory.empty()),
    }
    print(f"| Judge | Balanced accuracy % | Less `complete` | {' | '.join(VERDICTS)} | Predicament right |")
    print("|---|---|---|---|---|---|---|")
    for name, report in reports.items():
        scores = report.score, mean_of([report.groups[verdict].share for verdict in VERDICTS[1:]])
        rates = *(report.groups[verdict] for verdict in VERDICTS), report.rates["predicament"]
        shares = (score.as_percent() for score in scores)
        print(f"| {name} | {' | '.join([*shares, *(f'{rate.count}/{rate.of}' for rate in rates)])} |")


if __name__ == "__main__":
    main()
