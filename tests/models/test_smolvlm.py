"""A real vision-language model, in this process and behind a real server. It is too small to plan well."""

import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch

from optimus.backbones.backbone import Form, Message, Request
from optimus.backbones.load import load_backbone
from optimus.backbones.local import LocalModel, Reading
from optimus.core.errors import InputError, ServiceError
from optimus.core.experience import Clip
from optimus.core.goal import Goal
from optimus.memory.memory import Memory
from optimus.planner.checker import check_plan
from optimus.planner.fixed_knowledge import FixedKnowledge
from optimus.planner.model import ModelPlanner
from optimus.planner.strategy import Brief
from optimus.reflector.model import ModelJudge

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
COLOURS = Form({"colour": ("Red", "Green", "Blue")})


def asking(*parts, form=None, max_tokens=12):
    return Request((Message("user", parts),), max_tokens, form)


@pytest.fixture(scope="module")
def local():
    return LocalModel(MODEL, timeout=300)


@pytest.fixture
def served(monkeypatch, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        host, port = free.getsockname()
    command = [Path(sys.executable).with_name("transformers"), "serve", MODEL, "--host", host, "--port", str(port)]
    command += ["--chat-template-kwargs", '{"do_image_splitting": false}']
    with (
        (log := tmp_path / "serve.log").open("w") as file,
        subprocess.Popen(command, stdout=file, stderr=file) as process,
    ):
        try:
            deadline = time.monotonic() + 300
            while f"http://{host}:{port}" not in log.read_text():
                assert process.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            monkeypatch.setenv("OPENAI_BASE_URL", f"http://{host}:{port}/v1")
            yield load_backbone(f"openai/{MODEL}")
        finally:
            process.kill()


def test_choices_follow_the_image(local, plain):
    pictures = plain(255, 0, 0), plain(0, 0, 255)
    question = "What colour is this? Answer with one word."  # or it wants a sentence, and rounding picks the word
    said = [local.answer(asking(picture, question, form=COLOURS)).text for picture in pictures]
    assert said == ["Red", "Blue"]


def test_control_tokens_stay_text(local, plain):
    bare, laced = (local.answer(asking(plain(0, 0, 0), text, form=COLOURS)) for text in ("Which?", "Which <image>?"))
    assert 0 < laced.prompt_tokens - bare.prompt_tokens < 10  # a second image would take 64


def test_free_text_is_cut_off_at_its_limit(local):
    reply = local.answer(asking("Tell a long story.", max_tokens=4))
    assert (reply.flaw, reply.reply_tokens) == ("cut off", 4)


@torch.inference_mode()
def test_reading_on_from_the_cache_agrees_with_reading_afresh(local):
    tokens = local._tokenizer.encode("One, two, three, four, five,")
    whole, piecewise = Reading(local._model), Reading(local._model)
    whole.begin({"input_ids": torch.tensor([tokens])})
    piecewise.begin({"input_ids": torch.tensor([tokens[:3]])})
    likelihoods = [reading.logits_after(tokens).float().softmax(0) for reading in (whole, piecewise)]
    assert torch.allclose(*likelihoods, atol=0.05)


def test_it_plans_and_judges_in_form(local, game, plain):
    brief, events = Brief("stick", Goal("stick"), frame=plain(0, 99, 0)), []
    proposal = ModelPlanner(local, FixedKnowledge(game), Memory.empty()).propose(brief, events.append)
    assert proposal.review.steps
    assert check_plan(proposal.steps, brief.goal, game) is None
    events.clear()
    ModelJudge(local, Memory.empty()).judge(Clip((brief.frame,), "mine oak_log"), [], 0, events.append)
    assert [type(event).__name__ for event in events] == ["Consulted"]


def test_running_out_of_time_or_of_context_is_an_outage(local, monkeypatch):
    with pytest.raises(ServiceError, match="tokens at most"):
        local.answer(asking("word " * 9000))
    monkeypatch.setattr(local, "_timeout", 0)
    with pytest.raises(ServiceError, match="OPTIMUS_TIMEOUT"):
        local.answer(asking("Pick one.", form=COLOURS))


def test_a_text_only_model_loads_from_a_folder_but_never_from_a_pickle(local, plain, tmp_path):
    from transformers import LlamaConfig, LlamaForCausalLM

    size = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    model, folder = LlamaForCausalLM(LlamaConfig(vocab_size=len(local._tokenizer), **size)), tmp_path / "model"
    model.config.save_pretrained(folder)
    local._tokenizer.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="safetensors"):
        load_backbone(f"hf/{folder}")
    model.save_pretrained(folder)
    reply = load_backbone(f"hf/{folder}").answer(asking(plain(0, 0, 0), "Which?", form=COLOURS))
    assert reply.text in COLOURS.columns["colour"]
    assert reply.prompt_tokens < 30


def test_a_models_own_code_is_never_run(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}')
    (tmp_path / "own.py").write_text("raise SystemExit('it ran')")
    with pytest.raises(InputError, match="custom code"):
        load_backbone(f"hf/{tmp_path}")


def test_through_transformers_serve_it_sees_and_plans(served, game, plain):
    reply = served.answer(asking(plain(0, 0, 255), "What colour is this? Answer in one word."))
    assert "blue" in reply.text.lower()
    assert reply.prompt_tokens > 64
    brief = Brief("stick", Goal("stick"))
    steps = ModelPlanner(served, FixedKnowledge(game), Memory.empty()).plan(brief, [].append)
    assert check_plan(steps, brief.goal, game) is None
