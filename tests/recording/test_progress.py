import pytest

from optimus.core.events import Episode, Planned, StepEnded, StepStarted
from optimus.core.goal import Step
from optimus.recording.progress import Progress, outcome, wording

LOG, PLANKS, BIRCH = Step("mine", "oak_log", 1), Step("craft", "oak_planks", 4), Step("mine", "birch_log", 1)


def test_a_failed_step_stays_ahead_until_a_new_plan_replaces_it():
    progress = Progress()
    for event in Planned(0, (LOG, PLANKS)), StepStarted(0, LOG, (0, 0, 0)), StepEnded(50, LOG, "no oak here", {}):
        progress(event)
    assert (progress.done, progress.ahead, progress.setback) == ([], (LOG, PLANKS), "no oak here")
    for event in Planned(50, (BIRCH, PLANKS)), StepEnded(90, BIRCH, None, {"birch_log": 1}):
        progress(event)
    assert (progress.done, progress.ahead, progress.setback) == ([(90, BIRCH)], (PLANKS,), None)


@pytest.mark.parametrize(
    ("alternatives", "words"), [((), "mine 6 oak log"), (("birch_log",), "mine 6 log"), (("bamboo",), "mine 6 oak log")]
)
def test_a_step_that_takes_any_species_names_none(alternatives, words):
    assert wording(Step("mine", "oak_log", 6, alternatives=alternatives)) == words


@pytest.mark.parametrize(
    ("ending", "detail", "words"), [("achieved", None, "Done after 1:05"), ("died", "lava", "Died after 1:05 (lava)")]
)
def test_outcome(ending, detail, words):
    assert outcome(Episode(1310, "dirt", ending == "achieved", ending, detail, 1.0, {})) == words
