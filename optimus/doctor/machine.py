"""Checks of the machine. They download nothing, and ask no server but the one that OPENAI_BASE_URL names."""

import os
import shutil
from collections.abc import Iterator
from importlib import metadata

from packaging.requirements import Requirement

from optimus.backbones.clip_files import CONFIG, DEFAULT_CLIP, HUB, WEIGHTS, is_cached
from optimus.controller.weights import calibrated_weights, find_weights
from optimus.core.errors import InputError, ServiceError
from optimus.core.luanti_facts import read_facts
from optimus.core.rules import GAMES_OF_WORLDS
from optimus.doctor.finding import Finding
from optimus.worlds.luanti.installation import INSTALL, find_minetest, lockstep_library
from optimus.worlds.minedojo import installation as dojo
from optimus.worlds.programs import version_of

PATIENCE_SECONDS = 10
REINSTALL = "In the clone: pip install -e ."


def check_machine() -> Iterator[Finding]:
    for check in (packages, gpu, perception, clip, endpoint, display, minetest, compiler, minedojo, java):
        yield check()


def packages() -> Finding:
    try:
        requirements = [Requirement(line) for line in metadata.requires("optimus") or ()]
    except metadata.PackageNotFoundError:
        return Finding("packages", "failed", "optimus itself is not installed", REINSTALL)
    needed = [each for each in requirements if not each.marker or each.marker.evaluate({"extra": ""})]
    if faults := list(filter(None, map(_fault_of, needed))):
        return Finding("packages", "failed", "; ".join(faults), REINSTALL)
    return Finding("packages", "ok", f"all {len(needed)} are installed, in versions that fit")


def gpu() -> Finding:
    try:
        import torch
    except (ImportError, OSError) as error:
        return Finding("gpu", "failed", f"torch does not import: {error}", REINSTALL)
    if torch.cuda.is_available():
        return Finding("gpu", "ok", torch.cuda.get_device_name())
    fix = "Install NVIDIA's driver" if torch.version.cuda else "Install a build of torch with CUDA"
    return Finding(
        "gpu", "absent", "torch sees none, so CLIP and local models run on the CPU", f"{fix}, if you have one"
    )


def perception() -> Finding:
    fix = REINSTALL
    try:
        from optimus.controller.perception import LearnedPerception

        found = {world: weights for world in GAMES_OF_WORLDS if (weights := find_weights(world))}
        for world, weights in found.items():
            fix = f"Delete {weights}, and calibrate again" if weights == calibrated_weights(world) else REINSTALL
            LearnedPerception.load(weights)
    except (ImportError, OSError, InputError) as error:
        return Finding("perception", "failed", f"its weights do not load: {error}", fix)
    lacking = "".join(f". For {each}: optimus calibrate --world {each}" for each in GAMES_OF_WORLDS.keys() - found)
    return Finding("perception", "ok", f"the weights for {' and '.join(found)} load{lacking}")


def clip() -> Finding:
    repository = DEFAULT_CLIP.removeprefix(HUB)
    if is_cached(DEFAULT_CLIP):
        return Finding("clip", "ok", f"{repository} is cached")
    fix = f"The first run downloads it. To do so now: hf download {repository} {CONFIG} {WEIGHTS}"
    return Finding("clip", "absent", f"{repository} is not cached", fix)


def endpoint() -> Finding:
    if "OPENAI_BASE_URL" not in os.environ:
        fix = "To use a model server of your own, set OPENAI_BASE_URL, as in http://localhost:8000/v1"
        return Finding("endpoint", "absent", "OPENAI_BASE_URL is not set, so no server was asked", fix)

    from optimus.backbones.served import ServedModel

    try:
        server = ServedModel("MODEL", timeout=PATIENCE_SECONDS, retries=0)
        models = server.models_on_offer()
    except (InputError, ServiceError) as error:
        fix = "Start the server, and check OPENAI_BASE_URL, which usually ends in /v1, and OPENAI_API_KEY"
        return Finding("endpoint", "failed", str(error), fix)
    return Finding("endpoint", "ok", f"{server.origin} offers {', '.join(models[:5]) or 'no models'}")


def display() -> Finding:
    if shutil.which("Xvfb"):
        return Finding("display", "ok", "Xvfb is installed, so no game needs a screen")
    return Finding("display", "absent", "Xvfb, in which the games draw, is not installed", f"On Debian 12: {INSTALL}")


def minetest() -> Finding:
    wanted, fix = read_facts()["engine"]["version"], f"On Debian 12: {INSTALL}"
    if (program := find_minetest()) is None:
        return Finding("minetest", "absent", "it is not installed, and only the world luanti needs it", fix)
    if (version := version_of(program, "--version", r"(?:Minetest|Luanti) (\S+)")) != wanted:
        return Finding("minetest", "absent", f"found version {version}, but the adapter is made for {wanted}", fix)
    return Finding("minetest", "ok", f"version {version}")


def compiler() -> Finding:
    try:
        lockstep_library()
    except ServiceError as error:
        return Finding("compiler", "absent", "Luanti would run in real time, not in lockstep", str(error))
    return Finding("compiler", "ok", "Luanti's lockstep library is built")


def minedojo() -> Finding:
    try:
        return Finding("minedojo", "ok", f"version {metadata.version('minedojo')}")
    except metadata.PackageNotFoundError:
        return Finding("minedojo", "absent", "it is not installed, and only the world minedojo needs it", dojo.INSTALL)


def java() -> Finding:
    if (version := dojo.java_version()).startswith(dojo.JAVA_8):
        return Finding("java", "ok", f"version {version}")
    return Finding(
        "java", "absent", f"found {version}; only MineDojo needs Java, and it needs version 8", dojo.GET_JAVA
    )


def _fault_of(requirement: Requirement) -> str | None:
    try:
        version = metadata.version(requirement.name)
    except metadata.PackageNotFoundError:
        return f"{requirement.name} is missing"
    fits = requirement.specifier.contains(version, prereleases=True)
    return None if fits else f"{requirement.name} is {version}, not {requirement.specifier}"
