import json

import pytest

from optimus.backbones.backbone import Form, Message, Request, consult
from optimus.backbones.load import load_backbone
from optimus.core.errors import InputError, ServiceError
from optimus.core.events import Consulted, FellBack

KEY = "sk-made-up-for-this-test"
FORM = Form({"action": ("mine", "craft"), "count": range(1, 10)}, rows=3)


def asking(*parts, form=None):
    return Request((Message("user", parts),), 20, form)


def test_frames_go_as_images_and_structured_output_comes_back_as_lines(server, plain):
    server.says(json.dumps({"rows": [{"count": 3, "action": "mine"}, {"action": "craft", "count": 4}]}))
    events = []
    consult(load_backbone("openai/m"), asking("Look: ", plain(0, 0, 0), form=FORM), "plan", 7, events.append)
    assert events == [Consulted(7, "plan", "user: Look: [image]", 1, "mine 3\ncraft 4", 90, 10, False)]
    (body,) = server.bodies
    assert body["messages"][0]["content"][1]["image_url"]["url"].startswith("data:image/png;base64,")
    row = body["response_format"]["json_schema"]["schema"]["properties"]["rows"]["items"]
    assert row["properties"]["action"]["enum"] == ["mine", "craft"]


@pytest.mark.parametrize("garbage", ["%%%", '{"rows": 3}', '{"rows": [{}]}', "[" * 5000, ""], ids=range(5))
def test_garbage_is_a_reply_like_any_other(server, garbage):
    server.says(garbage)
    assert load_backbone("openai/m").answer(asking("?", form=FORM)).text == garbage


@pytest.mark.parametrize(
    ("said", "flaw"),
    [
        ({"content": None, "refusal": "I cannot help."}, "refused"),
        ({"content": None, "finish": "content_filter"}, "refused"),
        ({"content": '{"rows": [{"act', "finish": "length"}, "cut off"),
    ],
)
def test_refusals_and_cut_off_replies_are_marked(server, said, flaw):
    server.says(**said)
    assert load_backbone("openai/m").answer(asking("?", form=FORM)).flaw == flaw


def test_429s_are_waited_out_and_logged(server):
    server.fails(429, "slow down").fails(429, "slow down").says("hello")
    events = []
    assert consult(load_backbone("openai/m"), asking("?"), "plan", 0, events.append).text == "hello"
    assert events[0] == FellBack(0, "openai/m: the server answered at try 3")


def test_429s_that_go_on_are_an_outage_which_is_not_cached(server):
    server.fails(429, "slow down").fails(429, "slow down").says("hello")
    backbone = load_backbone("openai/m", retries=1)
    with pytest.raises(ServiceError, match="429"):
        backbone.answer(asking("?"))
    assert backbone.answer(asking("?")).text == "hello"


def test_a_dead_server_is_an_outage(server):
    server.stop()
    with pytest.raises(ServiceError, match="Connection error"):
        load_backbone("openai/m", retries=0).answer(asking("?"))


@pytest.mark.parametrize(("status", "body"), [(None, b""), (200, b"<html>Sign in</html>"), (200, {"choices": []})])
def test_silence_and_what_is_no_completion_are_outages(server, status, body):
    server.sends(status, body)
    with pytest.raises(ServiceError):
        load_backbone("openai/m", retries=0, timeout=0.3).answer(asking("?"))


def test_what_a_server_turns_down_is_left_out_from_then_on(server, plain):
    server.fails(400, "m is not a multimodal model").fails(400, "response_format is not supported")
    server.fails(400, "Use 'max_completion_tokens' instead.").fails(400, "'temperature' does not support 0").says("ok")
    backbone = load_backbone("openai/m")
    assert len(backbone.answer(asking("A", plain(0, 0, 0), form=FORM)).fallbacks) == 4
    assert backbone.answer(asking("B", plain(0, 0, 0), form=FORM)).fallbacks == ()
    assert server.bodies[-1].keys() == {"model", "messages", "max_completion_tokens"}
    assert server.bodies[-1]["messages"] == [{"role": "user", "content": "B(not shown)"}]


def test_a_rejection_that_nothing_cures_is_an_outage(server):
    server.fails(400, "the image is too large")
    with pytest.raises(ServiceError, match="too large"):
        load_backbone("openai/m").answer(asking("?"))


def test_the_key_is_in_no_error_reply_or_file(server, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.fails(401, f"Incorrect API key: {KEY}").says(f"Your key is {KEY}")
    backbone = load_backbone("openai/m")
    with pytest.raises(ServiceError, match=r"Incorrect API key: \[key\]"):
        backbone.answer(asking("?"))
    assert backbone.answer(asking("?")).text == "Your key is [key]"
    assert KEY.encode() not in (tmp_path / "replies.sqlite").read_bytes()


def test_only_the_same_question_of_the_same_model_is_cached(server, plain):
    server.says("hello")
    black, grey = asking(plain(0, 0, 0)), asking(plain(9, 9, 9))
    asked = [("m", black), ("m", black), ("m", grey), ("other", black)]
    cached = [load_backbone(f"openai/{model}").answer(request).cached for model, request in asked]
    assert (cached, len(server.bodies)) == ([False, True, False, False], 3)
    assert not load_backbone("openai/m", cache=False).answer(black).cached


def test_the_cap_counts_what_others_spent_and_spares_cached_replies(server, monkeypatch):
    monkeypatch.setenv("OPTIMUS_TOKEN_CAP", "150")
    server.says("hello")
    for question in "AB":
        load_backbone("openai/m").answer(asking(question))
    with pytest.raises(ServiceError, match="used 200 tokens"):
        load_backbone("openai/m").answer(asking("C"))
    assert load_backbone("openai/m").answer(asking("A")).cached
    assert len(server.bodies) == 2


def test_tokens_are_estimated_when_the_server_counts_none(server):
    server.sends(200, {"choices": [{"message": {"content": "x" * 30}}]})
    reply = load_backbone("openai/m").answer(asking("x" * 300))
    assert (reply.prompt_tokens, reply.reply_tokens) == (100, 10)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("gpt-4o", {}, "openai/MODEL"),
        ("hf/only-an-owner", {}, "hf/OWNER/NAME"),
        ("openai/m", {"timeout": "soon"}, "timeout"),
        ("openai/m", {"token_cap": -1}, "token_cap"),
    ],
)
def test_bad_input_names_its_cause(server, name, settings, message):
    with pytest.raises(InputError, match=message):
        load_backbone(name, **settings)


def test_a_damaged_file_of_replies_is_named(server, tmp_path):
    (tmp_path / "replies.sqlite").write_text("not a database" * 20)
    with pytest.raises(InputError, match=r"replies\.sqlite"):
        load_backbone("openai/m").answer(asking("?"))
