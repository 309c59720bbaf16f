"""Skills as plain .py files, for people to read, edit, run and share."""

import re
import tokenize
from collections.abc import Iterable
from pathlib import Path

from optimus.core.errors import InputError
from optimus.core.files import explaining, write_whole
from optimus.core.skill import COMPILED, MAX_CHARACTERS, PERSON, Skill, SkillError, reachable
from optimus.memory.library import Library
from optimus.skills.source import read_skill

FORMAT = 1
HEADER = re.compile(r"# Optimus skill, format (?P<format>\d{1,9})\b(?P<rest>.*)\n")
ORIGIN = re.compile(r", version (?P<key>\w+)\. (?:By (?P<author>.+)|Compiled from a plan)\. Record: ")
KEY_DIGITS = 12


def export_skills(
    library: Library, directory: Path, names: Iterable[str] | None = None, force: bool = False
) -> list[Path]:
    """The named skills, or else all, with all that they call. Nothing is written if an edit would be lost."""
    chosen = [entry.skill for entry in library.entries()] if names is None else list(map(library.named, names))
    skills = {each.name: each for skill in chosen for each in (skill, *library.callees(skill))}
    files = {directory / f"{name}.py": skill for name, skill in skills.items()}
    for path, skill in files.items():
        if not force and path.exists() and not _holds_version_of(path, skill.name, library):
            raise InputError(f"{path} holds something that is not in the library. Pass --force to replace it.")
    with explaining(f"Cannot write to {directory}"):
        directory.mkdir(parents=True, exist_ok=True)
        for path, skill in files.items():
            write_whole(path, (_header(skill, library) + skill.source).encode())
    return list(files)


def read_skill_file(path: Path) -> Skill:
    """An export keeps its author until it is edited. Anything else is by PERSON."""
    text = _read(path)
    header = HEADER.match(text)
    if header and int(header["format"]) != FORMAT:
        raise SkillError(f"{path} has format {header['format']}, and this Optimus reads format {FORMAT}. Upgrade it.")
    try:
        if header and (origin := ORIGIN.match(header["rest"])):
            read_skill(text, PERSON)  # so that a fault is told by its line in the file
            skill = read_skill(text[header.end() :], origin["author"] or COMPILED)
            return skill if skill.key.hex()[:KEY_DIGITS] == origin["key"] else read_skill(skill.source, PERSON)
        return read_skill(text, PERSON)
    except SkillError as error:
        raise SkillError(f"{path}: {error}") from None


def siblings(path: Path, skill: Skill) -> list[Skill]:
    """What it calls, directly or not, among the files beside `path`."""

    def find(name: str) -> Skill | None:
        if not (file := path.with_name(f"{name}.py")).is_file():
            return None
        if (found := read_skill_file(file)).name != name:
            raise SkillError(f"{file} should end with the function {name}, and ends with {found.name}.")
        return found

    return reachable(skill, find)


def read_skill_files(paths: Iterable[Path]) -> list[Skill]:
    """With their siblings, each once, and after what it calls."""
    skills: dict[str, Skill] = {}
    for path in paths:
        for skill in (given := read_skill_file(path), *siblings(path, given)):
            if skills.setdefault(skill.name, skill).key != skill.key:
                raise InputError(f"{path} brings a second skill named {skill.name}. Add one at a time.")
    return sorted(skills.values(), key=lambda skill: len(reachable(skill, skills.get)))


def _holds_version_of(path: Path, name: str, library: Library) -> bool:
    try:
        return read_skill_file(path).key in {entry.skill.key for entry in library.versions(name)}
    except InputError:
        return False


def _header(skill: Skill, library: Library) -> str:
    entry = library.entry(skill)
    origin = "Compiled from a plan" if skill.author == COMPILED else f"By {' '.join(skill.author.split())}"
    record = f"{entry.successes} of {entry.runs} runs succeeded"
    ticks = "" if entry.mean_ticks is None else f", in {entry.mean_ticks:,.0f} ticks on average"
    version = skill.key.hex()[:KEY_DIGITS]  # by which an edit is noticed
    return f"# Optimus skill, format {FORMAT}, version {version}. {origin}. Record: {record}{ticks}.\n"


def _read(path: Path) -> str:
    try:
        with tokenize.open(path) as file:
            text = file.read(2 * MAX_CHARACTERS)
            if file.read(1):
                raise SkillError(f"{path} is too long. A skill has {MAX_CHARACTERS:,} characters at most.")
            return text
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except SyntaxError, UnicodeError, LookupError:
        raise SkillError(f"{path} is not text in UTF-8.") from None
