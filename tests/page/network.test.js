// No tab, proxy or slow link loses a game.
// Needs: tests/node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { GAME, startServer } from "../support/server.js";
import { output, scratch, until } from "../support/tools.js";
import {
  audit,
  click,
  delayTurns,
  open,
  openTab,
  playOut,
  press,
  settled,
  shows,
  start,
} from "./browser.js";

const server = await startServer("memory");

const versionOf = async (game) => (await server.read(game)).json.version;
const offered = async (page) =>
  (await page.locator("#games small").allTextContents()).map((text) => text.split(" · ")[0]);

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

test("no tab erases another's game, and the start screen offers every unfinished one", async (t) => {
  const a = await open(t, server.url);
  await start(a, "UUU");
  await click(a, "UUU");
  const b = await openTab(a.context(), server.url);
  await start(b, "UDUD");
  await click(b, "UD");
  await a.click("#home");
  await start(a, "DDDDD");
  await a.click("#home");
  const reopened = await open(t, server.url, { storageState: await a.context().storageState() });
  assert.deepEqual((await offered(reopened)).sort(), [
    "Attempt 1: 0 of 5 crossed",
    "Attempt 1: furthest tile 2 of 4",
  ]);
  await audit(reopened, "unfinished");
  await reopened.click("text=2 of 4");
  await settled(reopened);
  await click(reopened, "UD");
  await shows(reopened, "#verdict", "Checked");
  await reopened.click("#home");
  assert.equal((await offered(reopened)).length, 1);
});

test("a game saved by release 1.0 is offered, beside one that has expired and one that is broken", async (t) => {
  const { id, commitment } = await server.create("UUUU");
  const page = await open(t, server.url);
  await page.evaluate(
    (game) => {
      const old = { id: "0".repeat(32), size: 3, expires_at: "2020-01-01T00:00:00Z" };
      localStorage.setItem("bridge-game:/:game", JSON.stringify(game));
      localStorage.setItem(`bridge-game:/:game:${old.id}`, JSON.stringify(old));
      localStorage.setItem("bridge-game:/:game:broken", "{");
    },
    { id, commitment },
  );
  await page.reload();
  await shows(page, "#games small", "Attempt 1: 0 of 4 crossed");
  await shows(page, "#games small", "expired");
  await page.click("#continue");
  assert.equal((await settled(page)).id, id);
});

test("what release 1.1 saved is kept, and its game that began a day ahead now counts", async (t) => {
  const page = await open(t, server.url);
  await page.clock.setFixedTime("2027-05-03T12:00:00");
  const { id, commitment } = await server.createSeeded("2027-05-03");
  const common = { commitment, size: 10, falls: [], expires_at: "2090-01-01T00:00:00Z", tried: 0 };
  const won = (day, attempts) => ({
    ...common,
    id: day,
    commitment: day,
    seed: day,
    day,
    attempts,
  });
  const saved = {
    "day:2027-05-01": { ...won("2027-05-01", 4), status: "won", crossed: 10 },
    "day:2027-05-02": { ...won("2027-05-02", 3), status: "won", crossed: 10 },
    [`game:${id}`]: {
      ...common,
      id,
      seed: "2027-05-03",
      status: "playing",
      attempts: 1,
      crossed: 0,
    },
  };
  await page.evaluate((entries) => {
    for (const [name, value] of Object.entries(entries)) {
      localStorage.setItem(`bridge-game:/:${name}`, JSON.stringify(value));
    }
  }, saved);
  await page.reload();
  const numbers = () => page.locator("#statistics dd").allTextContents();
  assert.deepEqual(await numbers(), ["2", "2", "2", "2", "3"]);
  await page.click("text=Continue today’s bridge");
  assert.equal((await settled(page)).id, id);
  await playOut(server, page, await server.wayOf("2027-05-03", 10));
  assert.deepEqual(await numbers(), ["3", "3", "3", "3", "1"]);
});

test("unfinished games are told apart and removed, below today's bridge", async (t) => {
  const page = await open(t, `${server.url}/#seed=Monday&size=8`);
  await page.click("#start");
  await settled(page);
  await page.click("#home");
  await start(page, "UUUUUUU");
  await page.click("#home");
  await page.reload();
  const names = () => page.locator("#games b").allTextContents();
  assert.deepEqual((await names()).sort(), ["A bridge of 7 tiles", "Bridge “Monday”"]);
  assert.equal(await page.inputValue("#size"), "7");
  const top = async (selector) => (await page.locator(selector).boundingBox()).y;
  assert.ok((await top("#continue")) < 600 && (await top("#daily")) < (await top("#unfinished")));
  await page.click("li:has-text('Monday') [name=remove]");
  await page.reload();
  assert.deepEqual(await names(), ["A bridge of 7 tiles"]);
});

test("a row says the furthest tile that its game has reached", async (t) => {
  const page = await open(t, server.url);
  for (const actions of ["DR", "UUDR", "UUUUDR"]) {
    await start(page, "UUUUU");
    await playOut(server, page, actions);
    await page.click("#home");
  }
  assert.deepEqual((await offered(page)).sort(), [
    "Attempt 2: furthest tile 1 of 5",
    "Attempt 2: furthest tile 3 of 5",
    "Attempt 2: furthest tile 5 of 5",
  ]);
  await audit(page, "furthest-tiles", "#unfinished");
});

test("with storage full, it warns, and keeps what it had saved", async (t) => {
  const page = await open(t, server.url);
  const game = await start(page, "UUU");
  await page.evaluate(() => {
    let filler = 0;
    for (let size = 2 ** 22; size >= 1; size /= 2) {
      try {
        for (;;) localStorage.setItem(`${filler++}`, "x".repeat(size));
      } catch {
        // A smaller one may still fit.
      }
    }
  });
  await click(page, "DRDRDRDRD");
  await shows(page, "#remarks", "Not saved");
  await audit(page, "unsaved");
  await page.click("#home");
  await press(page, "#continue");
  assert.equal((await settled(page)).id, game.id);
});

test("it plays with storage blocked", async (t) => {
  const block = () => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, { get: () => JSON.parse("blocked") });
    }
  };
  const page = await open(t, server.url, { prepare: (context) => context.addInitScript(block) });
  await start(page, "UDU");
  assert.equal((await click(page, "UDU")).status, "won");
});

test("a proxy's own reply while resuming is waited out, for a capped time", async (t) => {
  const page = await open(t, server.url);
  await start(page, "UDD");
  await click(page, "U");
  const headers = { "Retry-After": "86400" };
  for (const reply of [
    { status: 429, headers, json: { code: "rate_limited" } },
    { status: 404, headers, contentType: "text/html", body: "<h1>Not Found</h1>" },
    { status: 200, headers, contentType: "text/html", body: "<h1>Sign in</h1>" },
  ]) {
    await page.route("**/games/*", (route) => route.fulfill(reply), { times: 1 });
    await page.reload();
    await shows(page, "#countdown", /in (60|59) s/);
    await shows(page, "#countdown", /in 5[0-8] s/);
    assert.equal(await page.isVisible("#start"), false);
    await page.click("#resend");
    await shows(page, "#headline", "Tile 2 of 3");
  }
});

/** Makes a move that gets those replies. Returns the page once it has waited for half a minute. */
async function waitLongFor(t, answer) {
  const page = await open(t, server.url);
  await start(page, "UUU");
  await page.clock.setFixedTime("2027-01-01T23:59:45");
  await page.route("**/moves", answer);
  await page.click("#U");
  await shows(page, "#message", "Reconnecting");
  assert.equal(await page.textContent("#message"), "Reconnecting.");
  await page.clock.setFixedTime("2027-01-02T00:00:15");
  await page.waitForFunction(() => window.bridgeState.today === "2027-01-02");
  return page;
}

test("after half a minute of a sign-in page in the server's place, it suggests a reload", async (t) => {
  const page = await waitLongFor(t, (route) => route.fulfill({ status: 401, body: "Sign in" }));
  await shows(page, "#message", "Reconnecting. A reload may help.");
  await audit(page, "long-wait");
  await page.context().setOffline(true);
  await shows(page, "#message", /^Reconnecting\.$/);
  await audit(page, "long-wait-offline");
});

test("so it does after a redirect to a sign-in page elsewhere", async (t) => {
  const headers = { Location: "https://sign-in.test/" };
  const page = await waitLongFor(t, (route) => route.fulfill({ status: 302, headers }));
  await shows(page, "#message", "Reconnecting. A reload may help.");
});

test("it suggests no reload while the server is down, behind a proxy or not", async (t) => {
  for (const answer of [
    (route) => route.abort("connectionrefused"),
    (route) => route.fulfill({ status: 502, body: "Bad Gateway" }),
  ]) {
    const page = await waitLongFor(t, answer);
    assert.equal(await page.textContent("#message"), "Reconnecting.");
    await audit(page, "long-wait-server-down");
  }
});

test("it suggests no reload while that would lose the game", async (t) => {
  const refuseToSave = () => {
    Storage.prototype.setItem = () => JSON.parse("full");
  };
  const prepare = (context) => context.addInitScript(refuseToSave);
  const page = await open(t, server.url, { prepare });
  await start(page, "UUU");
  await page.clock.setFixedTime("2027-01-01T12:00:00");
  await page.route("**/moves", (route) => route.fulfill({ status: 401, body: "Sign in" }));
  await page.click("#U");
  await shows(page, "#message", "Reconnecting");
  await page.clock.setFixedTime("2027-01-02T12:00:00");
  await page.waitForFunction(() => window.bridgeState.today === "2027-01-02");
  assert.equal(await page.textContent("#message"), "Reconnecting.");
  await audit(page, "long-wait-unsaved");
});

test("after a backup is restored, the page goes back with the server", async (t) => {
  const folder = scratch();
  const own = await startServer(`${folder}/games.db`);
  const page = await open(t, own.url);
  await start(page, "UDUDU");
  output(GAME, ["backup", "--store", `${folder}/games.db`, `${folder}/copy.db`]);
  await click(page, "UDU");
  await own.stop();
  await startServer(`${folder}/copy.db`, ["--port", own.port]);
  await click(page, "D");
  await shows(page, "#message", "gone back");
  assert.equal((await click(page, "UDUDU")).status, "won");
});

test("a hung request is shown, can be tried again at once, and can be left", async (t) => {
  const page = await open(t, server.url);
  const game = await start(page, "UDU");
  let hung = 0;
  const leaveHanging = () => {
    hung += 1;
  };
  await page.route("**/moves", leaveHanging, { times: 1 });
  await page.click("#U");
  await shows(page, "#countdown", /Next try in [34] s/);
  await page.click("#resend");
  await shows(page, "#headline", "Tile 2 of 3");
  await page.route("**/moves", leaveHanging);
  await page.click("#D");
  await page.click("#resend");
  await until(() => hung === 3, "the copy", 2);
  await page.click("#home");
  assert.deepEqual(await offered(page), ["Attempt 1: furthest tile 1 of 3"]);
  assert.equal(await page.textContent("#message"), "");
  assert.equal(await versionOf(game), 1);
});

test("replies that take eight seconds arrive", async (t) => {
  const page = await open(t, server.url);
  const game = await start(page, "UUU");
  const sent = await delayTurns(page, 8000);
  const secondCopyDropped = page.waitForEvent("requestfailed");
  await click(page, "U");
  await secondCopyDropped;
  assert.deepEqual(sent, ["U", "U"]);
  assert.equal(await page.textContent("#notice"), " ");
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
  await page.click("#resend");
  await shows(page, "#message", /Tried at \d\d:\d\d:\d\d\. No answer yet/);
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
  await shows(page, "#message", "not available");
  await audit(page, "unavailable");
  await page.click("#resend");
  output("prlimit", ["--pid", own.process.pid, "--fsize=unlimited:"]);
  await shows(page, "#headline", "Tile 3 of 3");
});

test("a second tab catches up from the 409", async (t) => {
  const first = await open(t, server.url);
  const game = await start(first, "UDD");
  const second = await openTab(first.context(), server.url);
  await second.click("#continue");
  await shows(second, "#headline", "Tile 1 of 3");
  await click(first, "UD");
  await click(second, "U");
  await shows(second, "#message", "had moved on");
  await shows(second, "#headline", "Tile 3 of 3");
  await audit(second, "caught-up");
  assert.equal(await versionOf(game), 2);
});

test("a game that is gone, a full server and a 429 each get a message and a way on", async (t) => {
  const own = await startServer("memory", ["--max-games", 1, "--create-rate", 3]);
  const page = await open(t, own.url);
  await own.send("DELETE", `/games/${(await start(page, "UUU")).id}`);
  await click(page, "U");
  await shows(page, "#advice", "expired");
  await audit(page, "expired");
  await page.click("#home");
  await start(page, "UUU");
  await page.click("#home");
  await page.click("#start");
  await shows(page, "#notice", /full. Try again in (30|2\d) s/);
  await audit(page, "full");
  await page.click("#start");
  await shows(page, "#notice", /Too many .* in [1-6]?\d s/);
  await audit(page, "rate-limited");
});
