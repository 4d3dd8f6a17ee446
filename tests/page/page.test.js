// Needs: node_modules chromium
// Release build only.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import test, { after } from "node:test";
import { startServer } from "../support/server.js";
import { output, scratch } from "../support/tools.js";
import { audit, browser, click, open, PLAIN_HOST, preset, ready, shows, start } from "./browser.js";

const server = await startServer("memory");
after(() => browser.close());

const versionOf = async (game) => (await server.read(game)).json.version;

async function listen(t, handler) {
  const other = createServer(handler).listen(0, "127.0.0.1");
  await once(other, "listening");
  t.after(() => {
    other.close();
    other.closeAllConnections();
  });
  return `http://127.0.0.1:${other.address().port}`;
}

test("a fall, a retry and a win, with the bridge checked", async (t) => {
  const page = await open(t, server.url);
  const turns = [];
  page.on("request", (sent) => /moves|retry/.test(sent.url()) && turns.push(sent.postDataJSON()));
  await audit(page, "setup");
  await start(page, "UDDUD");
  await audit(page, "new");
  await click(page, "UDU");
  await shows(page, "#headline", "You fell");
  assert.equal(await page.textContent("#map"), "[ O |   | X ]\n[   | O |   ]");
  assert.deepEqual(await page.locator(".held, .broke").allTextContents(), ["✓", "✓", "✕"]);
  await audit(page, "fell");
  await click(page, "RUDD");
  await shows(page, "#attempts", "2");
  await audit(page, "playing");
  await click(page, "UD");
  await shows(page, "#headline", "You made it");
  await shows(page, "#verdict", "Checked");
  await audit(page, "won");
  assert.deepEqual(
    turns.map(({ version }) => version),
    [0, 1, 2, 3, 4, 5, 6, 7, 8],
  );
  await page.click("#again");
  await start(page, "DDD");
  await click(page, "DDD");
  await shows(page, "#verdict", "Checked");
});

test("a quit, in Korean by the browser's language, and the switch", async (t) => {
  const page = await open(t, server.url, { locale: "ko-KR" });
  await audit(page, "korean-setup");
  await start(page, "UDDU");
  await click(page, "UU");
  await audit(page, "korean-fell");
  await click(page, "Q");
  await shows(page, "html[lang=ko] #headline", "게임 종료");
  await audit(page, "korean-quit");
  await page.click("#language");
  await page.reload();
  await shows(page, "html[lang=en] #headline", "Game over");
});

test("a reload resumes the game, whose id is not in the address", async (t) => {
  const page = await open(t, server.url);
  await start(page, "UDD");
  await click(page, "U");
  await page.reload();
  await shows(page, "#headline", "Tile 2 of 3");
  await click(page, "DD");
  await shows(page, "#verdict", "Checked");
  assert.equal(page.url(), `${server.url}/`);
});

test("twenty tiles by touch on a 360 px screen", async (t) => {
  const page = await open(t, server.url, {
    hasTouch: true,
    isMobile: true,
    reducedMotion: "reduce",
  });
  const bridge = "UDDUU".repeat(4);
  await start(page, bridge);
  for (const [tile, side] of [...bridge].entries()) {
    const { x, y, width } = await page.locator(`.next[data-side=${side}]`).boundingBox();
    assert.ok(x >= 0 && x + width <= 360 && width >= 36, `tile ${tile} is at ${x}`);
    await page.touchscreen.tap(x + width / 2, y + 20);
    await shows(page, "#progress", RegExp(`^${tile + 1} /`));
    assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
    await ready(page);
    if (tile === 12) await audit(page, "long");
  }
  await shows(page, "#headline", "You made it");
});

test("the keyboard alone plays a game, under a Korean input method too", async (t) => {
  const page = await open(t, server.url);
  await preset(page, "UDDU");
  const press = async (...keys) => {
    for (const key of keys) {
      await page.keyboard.press(key);
      await ready(page);
    }
    return page.evaluate(() => document.activeElement.id);
  };
  assert.equal(await press("Tab", "Tab", "Tab", "ArrowLeft", "Tab", "Enter"), "U");
  assert.equal(await press("ArrowUp", "ArrowDown", "u"), "R");
  assert.equal(await press("d", "r", "Alt+d"), "U");
  await page.dispatchEvent("body", "keydown", { key: "ㅕ", code: "KeyU" });
  await ready(page);
  assert.equal(await press("d", "Space", "q"), "again");
  assert.equal(await page.textContent("#map"), "[ O |   | X ]\n[   | O |   ]");
  await shows(page, "#advice", "You quit on attempt 2");
  assert.equal(await press("Enter"), "size");
});

test("two taps 100 ms apart move once", async (t) => {
  const page = await open(t, server.url);
  const game = await start(page, "UUU");
  await page.evaluate(async () => {
    document.getElementById("U").click();
    await new Promise((resolve) => setTimeout(resolve, 100));
    document.getElementById("U").click();
  });
  await ready(page);
  assert.equal(await versionOf(game), 1);
});

test("a dropped reply is resent, and moves once", async (t) => {
  const page = await open(t, server.url);
  const game = await start(page, "UUU");
  let dropping = true;
  await page.route("**/moves", async (route) => {
    const response = await route.fetch();
    return dropping ? route.abort() : route.fulfill({ response });
  });
  await page.click("#U");
  await shows(page, "#message", "Reconnecting");
  await audit(page, "reconnecting");
  dropping = false;
  await shows(page, "#headline", "Tile 2 of 3");
  assert.equal(await page.textContent("#message"), "");
  assert.equal(await versionOf(game), 1);
});

test("it carries on through a restart and through a store that fails", async (t) => {
  const file = `${scratch()}/games.db`;
  let own = await startServer(file);
  const page = await open(t, own.url);
  await start(page, "UUU");
  await own.process.kill("SIGKILL");
  await page.click("#U");
  await shows(page, "#message", "Reconnecting");
  own = await startServer(file, ["--port", own.port]);
  await shows(page, "#headline", "Tile 2 of 3");
  output("prlimit", ["--pid", own.process.pid, "--fsize=1:"]);
  await page.click("#U");
  await shows(page, "#message", "cannot reach its games");
  await audit(page, "unavailable");
  await page.click("#resend");
  output("prlimit", ["--pid", own.process.pid, "--fsize=unlimited:"]);
  await shows(page, "#headline", "Tile 3 of 3");
});

test("a second tab catches up from the 409", async (t) => {
  const first = await open(t, server.url);
  const game = await start(first, "UDD");
  const second = await first.context().newPage();
  await second.goto(server.url);
  await shows(second, "#headline", "Tile 1 of 3");
  await click(first, "UD");
  await click(second, "U");
  await shows(second, "#message", "another tab");
  await shows(second, "#headline", "Tile 3 of 3");
  await audit(second, "caught-up");
  assert.equal(await versionOf(game), 2);
});

test("a game that is gone, a full server and a 429 each get a message and a way on", async (t) => {
  const own = await startServer("memory", ["--max-games", 1, "--create-rate", 3]);
  const page = await open(t, own.url);
  await own.send("DELETE", `/games/${(await start(page, "UUU")).id}`);
  await click(page, "U");
  await shows(page, "#message", "expired");
  await audit(page, "expired");
  await start(page, "UUU");
  await page.click("#leave");
  await page.click("#start");
  await shows(page, "#message", /full. Press Start again in 30 s/);
  await audit(page, "full");
  await page.click("#start");
  await shows(page, "#message", /Too many .* in [1-6]?\d s/);
  await audit(page, "rate-limited");
});

test("a swapped bridge is found out, and the server's text stays text", async (t) => {
  const page = await open(t, server.url);
  await start(page, "UUU");
  await click(page, "D");
  await page.route("**/retry", async (route) => {
    const game = await (await route.fetch()).json();
    game.reveal.bridge = "UDD";
    game.commitment = output("sha256sum", [], { input: `${game.reveal.salt}:UDD` }).slice(0, 64);
    return route.fulfill({ json: { ...game, map: ["<b>x</b>", ""] } });
  });
  await click(page, "Q");
  await shows(page, "#verdict", "does not match");
  await shows(page, "#map", "<b>x</b>");
  await audit(page, "disproven");
  const policy = (await server.get("/")).headers["content-security-policy"];
  assert.match(policy, /^default-src 'none'; script-src 'self';/);
});

test("without Web Crypto it shows a command that checks the bridge", async (t) => {
  const page = await open(t, `http://${PLAIN_HOST}:${server.port}`);
  const { commitment } = await start(page, "UUU");
  await click(page, "UUU");
  await shows(page, "#verdict", "only over HTTPS");
  await shows(page, "#commitment", commitment);
  assert.equal(output("sh", ["-c", await page.innerText("#command")]), `${commitment}  -`);
  await audit(page, "unchecked");
});

test("it works under a proxy's path prefix", async (t) => {
  const proxy = await listen(t, (incoming, outgoing) => {
    const { url, method, headers } = incoming;
    if (!url.startsWith("/play/")) return outgoing.writeHead(404).end();
    const passOn = (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    incoming.pipe(request(server.url + url.slice("/play".length), { method, headers }, passOn));
  });
  const page = await open(t, `${proxy}/play/`);
  await start(page, "UUU");
  await click(page, "UUU");
  await shows(page, "#verdict", "Checked");
});

test("a page on another origin plays, and reads Location and Retry-After", async (t) => {
  const origin = await listen(t, (_, outgoing) => outgoing.end("another origin"));
  const own = await startServer("memory", ["--create-rate", 1, "--cors-origin", origin]);
  const page = await open(t, origin);
  const seen = await page.evaluate(async (api) => {
    const headers = { "Content-Type": "application/json" };
    const post = (path, body) => fetch(api + path, { method: "POST", headers, body });
    const game = (await post("/games", '{"bridge":"UUU"}')).headers.get("Location");
    for (const version of [0, 1, 2])
      await post(`${game}/moves`, JSON.stringify({ move: "U", version }));
    const { status } = await (await fetch(api + game)).json();
    const wait = (await post("/games", '{"size":3}')).headers.get("Retry-After");
    return `${status} ${(await fetch(api + game, { method: "DELETE" })).status} ${wait}`;
  }, own.url);
  assert.match(seen, /^won 204 [1-6]?\d$/);
});
