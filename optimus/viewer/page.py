"""Turns a template into one file that needs nothing else, and in which nothing that was logged can run."""

import base64
import hashlib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import jinja2

from optimus.core.errors import InputError
from optimus.core.files import explaining, write_whole
from optimus.recording.progress import ENDINGS, clock, outcome, spoken, tally
from optimus.viewer.code import tokens

TEMPLATES = files("optimus.viewer") / "templates"
SIGNATURE = '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="optimus view">'
POLICY = (
    "default-src 'none'; script-src '{script}'; style-src '{style}'; img-src data:; media-src blob:; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)


@dataclass(frozen=True)
class Page:
    kind: str
    html: str
    caveats: tuple[str, ...]  # what it could not show, and why

    def save(self, path: Path) -> None:
        """It replaces an earlier report, and no other file."""
        with explaining(f"Cannot write {path}"):
            if path.exists() and not _is_a_report(path):
                raise InputError("it exists, and is not a report. Name another file")
            write_whole(path, self.html.encode(errors="replace"))  # a log may hold half a surrogate pair


def render(kind: str, caveats: list[str], **facts: object) -> Page:
    """`kind` names the template, and the script that goes with it if there is one."""
    style, script = _joined("page.css"), _joined("page.js", f"{kind}.js")
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("optimus.viewer"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"clock": clock, "outcome": outcome, "spoken": spoken, "tally": tally, "tokens": tokens}
    templates.filters |= {"number": "{:,.0f}".format, "ending": ENDINGS.__getitem__}
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    policy = POLICY.format(script=_hashed(script), style=_hashed(style))
    frame = {"signature": SIGNATURE, "policy": policy, "style": style, "script": script, "caveats": caveats}
    return Page(kind, templates.get_template(f"{kind}.html").render(frame | facts), tuple(caveats))


def _is_a_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(SIGNATURE)) == SIGNATURE.encode()


def _joined(*names: str) -> str:
    return "\n".join((TEMPLATES / name).read_text("utf-8") for name in names if (TEMPLATES / name).is_file())


def _hashed(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
