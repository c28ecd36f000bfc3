"""The names of the JavaScript kit that a page or a program can rely on."""

import json
import re

from tests.support.reference import ROOT

KIT = ROOT / "kit"

_IN_THE_SOURCE = {
    "element": r'customElements\.define\("([\w-]+)"',
    "element event": r'[eE]mit\((?:\w+, )?"(move|illegal|change|finish|error|race)"',
    "client event": r'(?:Event\(|#emit\(|[?:] )"(waiting|restored|guestlost|change|problem)"',
    "property": r"var\((--seahaven-[\w-]+)",
    "part": r'\bpart: "([\w-]+)"',
    "slot": r'el\("slot", \{ name: "([\w-]+)"',
    "code": r'code: "(unreachable|origin_refused|invalid_attribute)"',
}


def kit_names():
    source = "".join(file.read_text("utf-8") for file in KIT.rglob("*.js"))
    names = {f"{k} {n}" for k, form in _IN_THE_SOURCE.items() for n in re.findall(form, source)}
    names |= {
        f"import {path}" for path in json.loads((KIT / "package.json").read_text())["exports"]
    }
    for entry in ("seahaven.js", "rules.js", "client.js"):
        names |= {f"{entry} {name}" for name in _exports((KIT / entry).read_text("utf-8"))}
    for name in ("Seahaven", "Game", "Race", "Problem", "BoardElement", "GameElement"):
        [body] = re.findall(rf"^export class {name} .*?^\}}", source, re.M | re.S)
        names |= {f"{name}.{member}" for member in _public_members(body)}
    return {f"kit {name}" for name in names}


def _exports(module):
    listed = re.findall(r"^export \{(.*?)\}", module, re.M | re.S)
    declared = re.findall(r"^export (?:class|function|const) (\w+)", module, re.M)
    types = re.findall(r"@typedef \{.*\} (\w+)", module)
    return re.findall(r"\w+", " ".join(listed)) + declared + types


def _public_members(body):
    """Biome indents a class's own members by two spaces, and all that they hold by more."""
    declared = re.findall(r"^  (?:/\*.*?\*/ )?(?:get |set |async \*?)?(\w+)(?:[(;]| =)", body, re.M)
    assigned = re.findall(r"^    this\.(\w+) = ", body, re.M)
    return {name for name in declared + assigned if not name.endswith("Callback")}
