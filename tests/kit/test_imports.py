"""The modules of the kit and of the page import each other one way only."""

import re
from graphlib import TopologicalSorter

import pytest

from tests.support.reference import ROOT


def imports_of(module):
    statement = r'^(?:import|export [*{])[^";]*"(\.[^"]+)"'
    names = re.findall(statement, module.read_text("utf-8"), re.M)
    return {(module.parent / name).resolve() for name in names}


# Biome's noImportCycles would miss the page's files that Biome does not check.
@pytest.mark.parametrize("folder", ["kit", "service/seahaven_towers/web"])
def test_there_is_no_import_cycle(folder):
    graph = {module: imports_of(module) for module in (ROOT / folder).resolve().rglob("*.js")}
    assert any(graph.values())
    TopologicalSorter(graph).prepare()  # Raises a CycleError that lists the modules.
