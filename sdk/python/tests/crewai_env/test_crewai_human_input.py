import contextvars

import pytest
from crewai.core.providers import human_input
from crewai.tools import tool

import approvald
from approvald.crewai import HumanInput

from support import APPROVE, PATIENCE, reject, replace_result, respond
from support.crews import agent_of, crew_of

CALL = ("refund", {})
REVIEWED = {"human_input": True}


@pytest.fixture(autouse=True)
def _keyboard(monkeypatch):
    """CrewAI's own provider takes a blank line for a yes."""
    monkeypatch.setattr("builtins.input", lambda *_: "")
    monkeypatch.setattr(human_input, "_provider", contextvars.ContextVar("provider", default=None))


@pytest.fixture
def ran():
    return []


@pytest.fixture
def refund(ran):
    @tool
    def refund():
        """Refunds the order."""
        ran.append("refund")
        return "refunded"

    return refund


def test_it_goes_round_until_the_answer_is_accepted(kickoff, answers):
    script = answers(respond("Shorter"), replace_result("mine"))
    HumanInput(on_ask=script).register()
    agent = agent_of([], "long", "short")
    assert kickoff(crew_of(agent, task=REVIEWED)).raw == "mine"
    assert [script.result(at) for at in (0, 1)] == ["long", "short"]
    assert "Shorter" in agent.llm.heard


@pytest.mark.parametrize(("in_background", "limit"), [(False, None), (True, PATIENCE)])
def test_a_rejection_does_not_rerun_the_task(kickoff, in_background, limit, answers, refund, ran):
    HumanInput(on_ask=answers(*[reject("Wrong order")] * 3)).register()
    agent = agent_of([refund], *[CALL, "sent"] * 3, max_execution_time=limit)
    with pytest.raises(approvald.ResultWithheld, match="Wrong order"):
        kickoff(crew_of(agent, task=REVIEWED | {"async_execution": in_background}))
    assert ran == ["refund"]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"timeout": 0.05}, approvald.WaitTimeout),
        ({"expires_in": -1}, approvald.APIError),
        ({"on_ask": lambda _approval: 1 / 0}, approvald.ApprovaldError),
    ],
)
def test_nor_does_any_other_failure_of_the_review(options, error, refund, ran):
    HumanInput(**options).register()
    with pytest.raises(error):
        crew_of(agent_of([refund], *[CALL, "sent"] * 3), task=REVIEWED).kickoff()
    assert ran == ["refund"]


def test_a_tools_result_does_not_replace_the_reviewed_answer(native, answers, refund):
    refund.result_as_answer = True
    HumanInput(on_ask=answers(replace_result("mine"))).register()
    assert crew_of(agent_of([refund], CALL, native=native), task=REVIEWED).kickoff().raw == "mine"


def test_a_thread_that_registers_keeps_its_own_options(answers, background):
    mine, other = answers(APPROVE), answers()
    HumanInput(on_ask=mine).register()
    background(HumanInput(on_ask=other).register).result(PATIENCE)
    crew_of(agent_of([]), task=REVIEWED).kickoff()
    assert (len(mine.seen), other.seen) == (1, [])


def test_training_is_refused_before_anything_runs(refund, ran, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    HumanInput().register()
    with pytest.raises(approvald.UnsafePause):
        crew_of(agent_of([refund], CALL)).train(1, "trained.pkl")
    assert ran == []
