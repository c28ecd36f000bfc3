"""The names of the JavaScript kit that a page or a program can rely on."""

import json
import re

from tests.support.reference import ROOT

KIT = ROOT / "service" / "seahaven_towers" / "kit"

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
    for entry in ("seahaven", "rules", "client"):
        text = (KIT / "types" / f"{entry}.d.ts").read_text("utf-8")
        for listed in re.findall(
            r"^export (?:\{(.*?)\}|(?:class|function|type) (\w+))", text, re.M
        ):
            names |= {f"{entry}.js {name}" for name in re.findall(r"\w+", " ".join(listed))}
    declared = "".join(file.read_text("utf-8") for file in (KIT / "types").rglob("*.d.ts"))
    for name in ("Seahaven", "Game", "Race", "Problem", "BoardElement", "GameElement"):
        [body] = re.findall(rf"^export class {name} .*?^\}}", declared, re.M | re.S)
        members = re.findall(r"^    (?:/\*.*?\*/ )?(?:get |set |readonly )?(\w+)[(:]", body, re.M)
        names |= {f"{name}.{member}" for member in members if not member.endswith("Callback")}
    return {f"kit {name}" for name in names}
