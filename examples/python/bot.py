"""Plays games to a win, and prints how many attempts they took."""

import argparse
import http.client
import json
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from email.message import Message
from typing import Any

TIMEOUT_SECONDS = 10
PAUSES = [0.25, 0.5, 1, 2, 4, 8, 8]
LONGEST_WAIT_SECONDS = 60
# CDNs refuse the name that Python gives itself.
HEADERS = {"Content-Type": "application/json", "User-Agent": "bridge-game-bot"}

Json = dict[str, Any]


class Unsettled(Exception):
    """The request may or may not have landed, so it is to be sent again."""

    def __init__(self, cause: str, retry_after: str = "") -> None:
        super().__init__(cause)
        seconds = int(retry_after) if retry_after.isdecimal() else 0
        self.wait = min(seconds, LONGEST_WAIT_SECONDS)


class NoRedirects(urllib.request.HTTPRedirectHandler):
    """Python would follow some redirects, and make a GET of the POST."""

    def redirect_request(self, *arguments: Any) -> None:
        return None


OPENER = urllib.request.build_opener(NoRedirects)


def exchange(url: str, body: Json) -> tuple[int, Message, bytes]:
    """Returns the reply's status, its headers and its body."""
    request = urllib.request.Request(url, json.dumps(body).encode(), HEADERS)
    try:
        reply = OPENER.open(request, timeout=TIMEOUT_SECONDS)
    except urllib.error.HTTPError as error:
        reply = error
    with reply:
        return reply.status, reply.headers, reply.read()


def proxy_advice(url: str) -> str:
    """Names the variable, if any, that sends this request to a proxy."""
    parts = urllib.parse.urlsplit(url)
    has_proxy = parts.scheme in urllib.request.getproxies()
    if not has_proxy or urllib.request.proxy_bypass(parts.netloc):
        return ""
    return (
        f", through the proxy in {parts.scheme}_proxy"
        f" (no_proxy={parts.hostname} avoids it)"
    )


def parse(text: bytes) -> Json:
    try:
        value = json.loads(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def post_once(url: str, body: Json) -> Json:
    try:
        status, headers, text = exchange(url, body)
    except (OSError, http.client.HTTPException) as error:
        raise Unsettled(f"{error}{proxy_advice(url)}") from error
    if 300 <= status < 400 and "Location" in headers:
        target = urllib.parse.urljoin(url, headers["Location"])
        sys.exit(
            f"A {status} leads to {target!r}{proxy_advice(url)}."
            " Give the server's new address as --server."
        )
    retry_after = headers.get("Retry-After", "")
    reply = parse(text)
    # A 409 brings the game as it stands.
    game: Json = reply.get("game", reply)
    if "commitment" in game:
        return game
    # Only the game's server starts a detail with [ERROR].
    detail = str(reply.get("detail"))
    if not detail.startswith("[ERROR]"):
        cause = f"a {status} that is not the game's{proxy_advice(url)}"
        raise Unsettled(cause, retry_after)
    if status == 429 or status >= 500:
        raise Unsettled(detail, retry_after)
    sys.exit(detail)


def post(server: str, path: str, body: Json) -> Json:
    """Sends the same request until the game's server answers it."""
    pauses = list(PAUSES)
    while True:
        try:
            return post_once(server + path, body)
        except Unsettled as trouble:
            if not pauses:
                sys.exit(f"Gave up on {server}: {trouble}")
            pause = max(pauses.pop(0), trouble.wait)
            print(f"Trying again in {pause} s: {trouble}", file=sys.stderr)
            time.sleep(pause)


def play(server: str, size: int) -> int:
    """Tries the upper side first, and remembers each fall."""
    game = post(server, "/games", {"size": size})
    path = f"/games/{game['id']}"
    guesses = ["U"] * size
    while game["status"] != "won":
        stepped = len(game["steps"])
        # The version makes it safe to send a request again.
        body = {"version": game["version"]}
        if game["status"] == "fell":
            guesses[stepped - 1] = "D"
            body["command"] = "R"
            game = post(server, f"{path}/retry", body)
        else:
            body["move"] = guesses[stepped]
            game = post(server, f"{path}/moves", body)
    return int(game["attempts"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=int, help="how many to play")
    parser.add_argument("--size", type=int, default=10, help="3 to 20 tiles")
    parser.add_argument("--server", default="http://localhost:8080")
    options = parser.parse_args()
    if options.games < 1:
        parser.error("it must play at least one game")
    if not options.server.startswith(("http://", "https://")):
        parser.error("--server must start with http:// or https://")

    total = 0
    for number in range(1, options.games + 1):
        attempts = play(options.server.rstrip("/"), options.size)
        print(f"Game {number}: won at attempt {attempts}")
        total += attempts
    print(f"Attempts on average: {total / options.games:.2f}")


if __name__ == "__main__":
    main()
