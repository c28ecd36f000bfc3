"""A follower of the change feed, as the manual tells a client to write one."""


class Mirror:
    def __init__(self, api, cursor=None):
        self.api, self.cursor = api, cursor
        self.games = {}

    def read_page(self, **query):
        """Apply one page, and give it."""
        page = self.api.get(
            "/v1/changes", **query, **{"cursor": self.cursor} if self.cursor else {}
        )
        for item in page["items"]:
            match item["type"]:
                case "game":
                    self.games[item["id"]] = item["game"]
                case "game_deleted":
                    self.games.pop(item["id"], None)
                case "player_erased":
                    kept = [row for row in self.games.values() if row["player"]["id"] != item["id"]]
                    self.games = {row["id"]: row for row in kept}
        self.cursor = page["cursor"]
        return page

    def catch_up(self, **query):
        """The type and id of each new item."""
        pages = [self.read_page(**query)]
        while pages[-1]["has_more"]:
            pages.append(self.read_page(**query))
        return [(item["type"], item["id"]) for page in pages for item in page["items"]]

    def check(self):
        """Catch up, and hold the copy to what history lists."""
        changes = self.catch_up()
        assert _nameless(self.games.values()) == _nameless(self.api.every("/v1/games"))
        return changes


def _nameless(rows):
    return {row["id"]: row | {"player": row["player"] | {"name": None}} for row in rows}
