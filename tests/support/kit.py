"""The kit as a browser loads it."""

import re
from urllib.parse import urljoin


def modules_behind(http, *paths):
    """The answer for each of these addresses, and for all that they import."""
    found, waiting = {}, list(paths)
    while waiting:
        if (path := waiting.pop()) not in found:
            found[path] = http.get(path).raise_for_status()
            imported = re.findall(r'(?:from|import)\s*"(\.[^"]+)"', found[path].text)
            waiting += [urljoin(path, name) for name in imported]
    return found
