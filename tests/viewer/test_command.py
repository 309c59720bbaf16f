import webbrowser

import pytest


def test_it_opens_the_report_and_replaces_only_reports(view, old, monkeypatch):
    opened, path = [], old / "eval" / "view.html"
    monkeypatch.setattr(webbrowser, "open", lambda address: opened.append(address) or True)
    assert view(old / "eval")[1] == {"kind": "evaluation", "path": str(path), "opened": False, "caveats": []}
    assert view(old / "eval", "--open")[1]["opened"]
    assert opened == [path.as_uri()]

    log = old / "eval" / "episodes.jsonl"
    before = log.read_bytes()
    assert view(old / "eval", "--out", log)[0] == 2
    assert log.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("", "Name a directory"),
        ("run --graph", "not both"),
        ("nowhere", "Cannot read the directory"),
        ("run/config.json", "Cannot read the directory"),
        (".", "holds no run"),
        ("run run", "side by side"),
        ("eval run", "side by side"),
        ("eval " * 7, "from 1 to 6"),
        ("eval --memory run", "reads no memory"),
        ("eval --game luanti", "goes with --graph"),
        ("eval --out nowhere/view.html", "Cannot write"),
        ("eval --out run", "is not a report"),
        ("--graph --game chess", "Unknown game"),
        ("--graph --memory nowhere", "no memory"),
    ],
)
def test_bad_input(view, old, monkeypatch, arguments, complaint):
    monkeypatch.chdir(old)
    code, report, err = view(*arguments.split())
    assert (code, report) == (2, None)
    assert complaint in err


@pytest.mark.parametrize("name", ["run/config.json", "run/events.jsonl", "run/actions.jsonl", "eval/episodes.jsonl"])
def test_a_damaged_log(view, old, name):
    (old / name).write_text("torn\n")
    code, _, err = view((old / name).parent)
    assert code == 2
    assert "Cannot read" in err
