"""Planning by a backbone. The graph informs it, checks it, and at last repairs what it wrote."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from optimus.backbones.backbone import Backbone, Message, Reply, Request, consult
from optimus.backbones.prompts import prompt
from optimus.core.events import FellBack, Listener, PlanChecked, Standing
from optimus.core.goal import Step
from optimus.planner.checker import Fault
from optimus.planner.model_details import Review, Reviewer
from optimus.planner.model_outline import UnreadableError, outline_form, read_outline
from optimus.planner.model_subgraph import subgraph
from optimus.planner.planner import NoRouteError
from optimus.planner.provisions import provisioned
from optimus.planner.recalled import Plans
from optimus.planner.strategy import Brief, Knowledge

TRIES = 2
REPLY_TOKENS = 800  # the longest plan, as JSON


class InvalidPlanError(NoRouteError):
    def __init__(self, item: str, fault: Fault | None) -> None:
        super().__init__(item, ())
        self.fault = fault

    def __str__(self) -> str:
        return f"The model's plan does not lead to {self.item}. {self.fault}"


@dataclass(frozen=True)
class Proposal:
    """A model's last try, as it wrote it, and the steps to take."""

    review: Review
    standing: Standing
    kept: Sequence[Step]  # of the model's
    added: Sequence[Step] = ()  # by the graph

    @property
    def steps(self) -> list[Step]:
        return [*self.kept, *self.added]


class ModelPlanner:
    """Without `repair`, an invalid plan is played as far as it goes. Without `use_graph`, it gets no help at all."""

    def __init__(
        self, backbone: Backbone, knowledge: Knowledge, memory: Plans, *, use_graph: bool = True, repair: bool = True
    ) -> None:
        self._backbone, self._knowledge, self._memory = backbone, knowledge, memory
        self._use_graph, self._repair = use_graph, repair and use_graph
        self._under_way: Proposal | None = None

    def plan(self, brief: Brief, emit: Listener) -> list[Step]:
        going_on = self._under_way if brief.tick and not brief.setback else None
        proposal = (going_on and self._resumed(going_on, brief, emit)) or self.propose(brief, emit)
        self._under_way = proposal if proposal.steps else None
        if not proposal.steps:
            raise InvalidPlanError(brief.goal.item, proposal.review.fault)
        return [*self._reviewer().with_alternatives(proposal.kept, brief), *proposal.added]

    def propose(self, brief: Brief, emit: Listener) -> Proposal:
        """Consults the model afresh."""
        route = self._knowledge.plan(brief, emit) if self._use_graph else []
        reviews = self._tries(brief, route, emit)
        review = reviews[-1]
        if not self._use_graph:
            proposal = Proposal(review, "unchecked", review.sound)
        elif not review.fault:
            standing: Standing = "valid" if len(reviews) == 1 else "valid_after_feedback"
            proposal = Proposal(review, standing, self._with_spare_logs(review.steps))
        elif not self._repair:
            proposal = Proposal(review, "invalid", review.sound)
        else:
            # A legal step can still be idle, as sand is for a pickaxe.
            useful = {(step.action, item) for step in route for item in (step.item, *step.alternatives)}
            kept = list(takewhile(lambda step: (step.action, step.item) in useful, review.sound))
            proposal = Proposal(review, "repaired", *self._finished(kept, brief, emit))
            share = f"{len(proposal.kept)} of the model's {len(review.steps)} steps and added {len(proposal.added)}"
            emit(FellBack(brief.tick, f"the graph kept {share}"))
        emit(PlanChecked(brief.tick, proposal.standing, tuple(str(each.fault) for each in reviews if each.fault)))
        return proposal

    def _tries(self, brief: Brief, route: Sequence[Step], emit: Listener) -> list[Review]:
        facts, past = subgraph(route, self._knowledge.graph), self._memory.similar_plan(brief.task, brief.goal)
        messages, reviews = [prompt("plan", brief=brief, facts=facts, past=past)], list[Review]()
        for _ in range(TRIES if self._use_graph else 1):
            request = Request(tuple(messages), REPLY_TOKENS, outline_form(self._knowledge.rules))
            reply = consult(self._backbone, request, "plan again" if reviews else "plan", brief.tick, emit)
            reviews.append(self._review(reply, brief))
            if not reviews[-1].fault:
                break
            messages += [Message("assistant", (reply.text or "(nothing)",)), prompt("fault", fault=reviews[-1].fault)]
        return reviews

    def _review(self, reply: Reply, brief: Brief) -> Review:
        try:
            return self._reviewer().review(read_outline(reply), brief)
        except UnreadableError as error:
            return Review((), Fault(str(error)))

    def _resumed(self, proposal: Proposal, brief: Brief, emit: Listener) -> Proposal | None:
        """What is left of `proposal`, or None if the model is to be asked again."""
        own = brief.rest[: max(0, len(brief.rest) - len(proposal.added))]
        left = self._reviewer().review(own, brief, any_species=True)
        if proposal.standing == "repaired" and brief.rest:
            return Proposal(proposal.review, "repaired", *self._finished(left.sound, brief, emit))
        known_to_fail = proposal.review.fault and proposal.standing != "repaired"
        return replace(proposal, kept=left.sound) if known_to_fail or not left.fault else None

    def _finished(self, start: Sequence[Step], brief: Brief, emit: Listener) -> tuple[Sequence[Step], Sequence[Step]]:
        then = self._reviewer().after(start, brief)
        try:
            return start, [] if then.goal.is_met(then.have) else self._knowledge.plan(then, emit)
        except NoRouteError:  # the start used up something that cannot be had again
            return (), self._knowledge.plan(brief, emit)

    def _with_spare_logs(self, steps: Sequence[Step]) -> list[Step]:
        """The controller makes pickaxes in the tunnels, which the model is not told of."""
        logs = self._knowledge.rules.tags["logs"]
        trips = (step for step in provisioned(steps, self._knowledge.rules) if step.source in logs)
        return [next(trips) if step.source in logs else step for step in steps]

    def _reviewer(self) -> Reviewer:
        return Reviewer(self._knowledge.rules, self._knowledge.graph)
