"""The operations, a module for each group. A view's docstring is its description in the spec."""

from . import analysis, deals, games, logs, play, players, records, service, standings

RESOURCES = [
    module.resource
    for module in (players, games, play, logs, analysis, deals, standings, records, service)
]
OPERATIONS = [operation for resource in RESOURCES for operation in resource.operations]
