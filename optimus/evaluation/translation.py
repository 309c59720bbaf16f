"""Takes a suite that was written for the embedded world to another. What that one cannot set is not applicable."""

from optimus.core.errors import InputError
from optimus.core.rules import load_game
from optimus.evaluation.suite import Suite, Task
from optimus.planner.task import parse_goal, parse_item
from optimus.worlds.catalogue import check_start, game_of
from optimus.worlds.minedojo.names import old_name

ITEMISED = ("inventory", "uses_left")


def translated(suite: Suite, world: str) -> Suite:
    tasks, left_out = list[Task](), dict[str, str]()
    for task in suite.tasks:
        try:
            tasks.append(_translated(task, world))
        except InputError as error:
            left_out[task.name] = str(error)
    if not tasks:
        raise InputError(f"No task of the suite {suite.name} applies to {world}. {next(iter(left_out.values()))}")
    overall = suite.overall if set(suite.overall) <= {task.group for task in tasks} else ()
    return Suite(name=suite.name, tasks=tuple(tasks), overall=overall, not_applicable=left_out)


def _translated(task: Task, world: str) -> Task:
    goal, start = parse_goal(task.goal, load_game()), dict(task.start)
    for key in start.keys() & set(ITEMISED):
        start[key] = {_name(item, world): count for item, count in start[key].items()}
    if world == "luanti":
        start.pop("biome", None)  # the game chooses, among forests, grassland and savanna
    check_start(world, start)
    words = task.goal if goal.alternatives or goal.besides else f"{_name(goal.item, world)} x{goal.count}"
    parse_goal(words, game_of(world))
    return task.model_copy(update={"goal": words, "start": start})


def _name(item: str, world: str) -> str:
    game = game_of(world)
    try:
        if name := old_name(item) if world == "minedojo" else parse_item(item, game):
            return name
    except InputError:
        pass
    raise InputError(f"{game.title} has no {item}.")
