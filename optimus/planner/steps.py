"""Turns finished drafts into steps, in an order that planning again does not disturb."""

import heapq
from collections.abc import Sequence
from graphlib import TopologicalSorter

from optimus.core.goal import Step
from optimus.memory.ways import Way
from optimus.planner.draft import Draft
from optimus.planner.prices import Prices
from optimus.planner.stock import Job


def steps_of(drafts: Sequence[Draft], prices: Prices) -> list[Step]:
    # What one draft leaves over, the next may use, so a substitute must suit every job that gathers the item.
    jobs = [job for draft in drafts for job in draft.jobs]

    def alternatives(way: Way) -> tuple[str, ...]:
        alike = [job for job in jobs if job.way is way]
        return tuple(item for item in prices.siblings(way) if all(_serves(item, job, prices) for job in alike))

    return [
        Step(
            job.way.action,
            job.way.item,
            job.gain,
            source=job.way.source,
            inputs=dict(job.inputs),
            fuel=dict(job.fuel),
            tool=job.tool,
            station=job.way.station,
            alternatives=alternatives(job.way),
            wear=dict(job.wear),
            ticks=round(draft.ticks(job)),
        )
        for draft in drafts
        for job in _in_order(draft.jobs, prices)
    ]


def _in_order(jobs: list[Job], prices: Prices) -> list[Job]:
    """Of the jobs that can start, the most basic goes first. That puts the work above ground before the descent."""
    rank = {job: (prices[job.way.item].depth, job.way.item, job.way.count, index) for index, job in enumerate(jobs)}
    sorter = TopologicalSorter({job: job.after for job in jobs})
    sorter.prepare()
    ready: list[tuple[int, str, float, int]] = []
    ordered = []
    while sorter.is_active():
        for job in sorter.get_ready():
            heapq.heappush(ready, rank[job])
        *_, index = heapq.heappop(ready)
        ordered.append(jobs[index])
        sorter.done(jobs[index])
    return ordered


def _serves(item: str, job: Job, prices: Prices) -> bool:
    """Whether every taker of the job's product would accept `item`, or could make something as good from it."""
    return all(
        item in accepted or any(_serves(way.item, taker, prices) for way in prices.counterparts(taker.way, item))
        for taker, accepted in job.takers
    )
