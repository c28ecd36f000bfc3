"""The solver's compiled modules, loaded from their Python sources instead."""

from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from seahaven_towers import solver


def load_source(name):
    path = Path(solver.__file__).with_name(f"{name}.py")
    spec = spec_from_file_location(f"{solver.__name__}.{name}", path)
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


SEARCHES = ("board", "estimates", "general", "search", "shortest")
PLAIN = {name: load_source(name) for name in ("card_sets", "layouts", *SEARCHES)}
for name in SEARCHES:
    PLAIN[name].card_sets = PLAIN["card_sets"]
