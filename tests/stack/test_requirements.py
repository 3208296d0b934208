import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = {"run": [], **PROJECT["optional-dependencies"]}
DECLARED = {purpose: PROJECT["dependencies"] + extra for purpose, extra in EXTRAS.items()}


def for_this_machine(lines):
    requirements = [Requirement(line) for line in lines if not line.startswith("#")]
    return [requirement for requirement in requirements if not requirement.marker or requirement.marker.evaluate()]


@pytest.mark.parametrize("purpose", DECLARED)
def test_the_lock_pins_everything_that_the_project_declares(purpose):
    pins = {}
    for pin in for_this_machine((ROOT / "requirements" / f"{purpose}.txt").read_text().splitlines()):
        (exact,) = pin.specifier
        assert exact.operator == "=="
        pins[pin.name] = exact.version

    for wanted in for_this_machine(DECLARED[purpose]):
        version = pins.get(canonicalize_name(wanted.name))
        assert version and version in wanted.specifier, f"{wanted} is not locked: ./run lock"
