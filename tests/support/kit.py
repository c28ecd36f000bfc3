"""The kit as a browser loads it."""

import re
from urllib.parse import urljoin


def modules_behind(http, *paths, on_demand=False):
    """The answer for each of these addresses, and for all that they import."""
    pattern = r'(?:from |import\()"(\.[^"]+)"' if on_demand else r'from "(\.[^"]+)";'
    found, waiting = {}, list(paths)
    while waiting:
        if (path := waiting.pop()) not in found:
            found[path] = http.get(path).raise_for_status()
            imported = re.findall(pattern, found[path].text)
            waiting += [urljoin(path, name) for name in imported]
    return found
