"""A program that was written against a release finds every name that it could use."""

import json
import re
from importlib import import_module

import pytest

from tests.commands import ROOT
from tests.promises.public_names import OFFERED, listing

RELEASED = json.loads((ROOT / "tests/data/released/names.json").read_text())


def test_every_released_name_is_still_there_with_its_parameters():
    present = listing()
    assert not RELEASED.keys() - present.keys()
    for name, parameters in RELEASED.items():
        if parameters and present[name] is not None:
            assert present[name][: len(parameters)] == parameters, name


@pytest.mark.parametrize("module", OFFERED)
def test_the_manual_lists_exactly_the_names_that_a_module_marks_as_public(module):
    (row,) = re.findall(
        rf"^\| `{re.escape(module)}` \|.*\|(.*)\|$", (ROOT / "docs/python.md").read_text(), re.M
    )
    assert sorted(re.findall(r"`(\w+)`", row)) == sorted(import_module(module).__all__)
