"""Prints the kit's list of the routes that need a token. `make types` runs it."""

from pathlib import Path

import yaml

spec = yaml.safe_load((Path(__file__).parents[1] / "openapi.yaml").read_bytes())

print("// The routes that need a token. `make types` generates this file from openapi.yaml.\n")
print("/** @type {string[]} */\nexport const GUARDED_ROUTES = [")
for path, operations in spec["paths"].items():
    for method, operation in operations.items():
        if operation["security"] == [{"bearer": []}]:
            print(f'  "{method.upper()} {path}",')
print("];")
