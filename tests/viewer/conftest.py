import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from optimus.cli import main

FORMAT_1 = Path(__file__).parents[1] / "data" / "format1"
# It tries to leave an element, a script and an attribute of either quote, and to be taken for a template.
HOSTILE = """</pre></title></script><script>window.ran=1</script>'"><img id=smuggled src=x onerror=ran=1>{{7*7}}<!--"""


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def scripted(scripted):
    class Hostile(scripted):
        name = HOSTILE

    return Hostile


@pytest.fixture
def old(tmp_path):
    """Copies of a run and an evaluation in format 1."""
    return shutil.copytree(FORMAT_1, tmp_path / "format 1")


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def view(capsys):
    """Runs the command, and returns its exit code, its report and what it said on stderr."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["view", "--no-open", "--json", *map(str, arguments)])
        out, err = capsys.readouterr()
        return stop.value.code, json.loads(out or "null"), err

    return run


@pytest.fixture
def visit(view, browser, tmp_path):
    """Opens a report. It must raise no error, break no rule of its policy, fetch nothing and let no markup in."""
    context, faults = browser.new_context(viewport={"width": 1440, "height": 900}, offline=True), []
    context.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
    context.on("weberror", lambda error: faults.append(error.error))
    own = (tmp_path.as_uri(), "data:", "blob:")
    context.on("request", lambda request: None if request.url.startswith(own) else faults.append(request.url))

    def open_report(*arguments):
        path = tmp_path / f"report{len(context.pages)}.html"
        code, _, err = view(*arguments, "--out", path)
        assert code == 0, err
        page = context.new_page()
        page.faults = faults
        page.goto(path.as_uri())
        return page

    yield open_report
    smuggled = [page.evaluate("window.ran ?? document.getElementById('smuggled')") for page in context.pages]
    context.close()
    assert not any(smuggled)
    assert not faults
