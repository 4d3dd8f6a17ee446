// Whole games on the page.
// Needs: tests/node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { listen, output } from "../support/tools.js";
import { audit, browser, click, open, preset, press, shows, start } from "./browser.js";
import { PLAIN_HOST } from "./chromium.js";

const server = await startServer("memory");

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
  await shows(page, "#status", "Attempt 2: 3 of 5 crossed");
  await audit(page, "playing");
  await click(page, "UD");
  await shows(page, "#headline", "Success");
  await shows(page, "#verdict", "Checked");
  const attempts = (await page.innerText("main")).match(/attempts? 2|2 attempts/gi);
  assert.deepEqual(attempts, ["2 attempts"]);
  assert.equal(await page.isVisible("#watch-me"), false);
  await audit(page, "won");
  assert.deepEqual(
    turns.map(({ version }) => version),
    [0, 1, 2, 3, 4, 5, 6, 7, 8],
  );
  await preset(page, "DDDDD");
  const creating = page.waitForRequest("**/games");
  await press(page, "#again");
  await creating;
  await shows(page, "#headline", "Tile 1 of 5");
  await click(page, "DDDDD");
  await shows(page, "#verdict", "Checked");
});

test("a quit, in Korean by the browser's language, and the switch", async (t) => {
  const page = await open(t, server.url, { locale: "ko-KR" });
  await audit(page, "korean-setup");
  await start(page, "UDDU");
  await click(page, "UU");
  await audit(page, "korean-fell");
  await click(page, "Q");
  await shows(page, "html[lang=ko] #headline", "실패");
  await audit(page, "korean-quit");
  await page.click("#language");
  await page.reload();
  await shows(page, "html[lang=en] #headline", "Failure");
  await shows(page, "#advice", "after 1 attempt.");
  const told = await page.locator("#banner").ariaSnapshot();
  assert.match(told, /paragraph: "?The way across: upper, lower, lower, upper/);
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
  assert.match(policy, /^default-src 'none'; script-src 'sha256-[^ ]+'; style-src 'sha256-[^ ]+';/);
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

test("without JavaScript it leaves a message", async (t) => {
  const page = await open(t, server.url, { javaScriptEnabled: false });
  assert.match(await page.innerText("main"), /has not loaded.*불러오지 못했습니다/s);
  assert.equal(await page.isVisible("#scene"), false);
  assert.doesNotMatch(await (await open(t, server.url)).innerText("main"), /has not loaded/);
});

test("a proxy that blocks the script with a policy of its own is named", async (t) => {
  const page = await browser.newPage({ viewport: { width: 360, height: 740 } });
  t.after(() => page.close());
  await page.route("**/", async (route) => {
    const response = await route.fetch();
    const policies = `${response.headers()["content-security-policy"]}, script-src 'self'`;
    const headers = { ...response.headers(), "content-security-policy": policies };
    await route.fulfill({ response, headers });
  });
  await page.goto(server.url);
  assert.match(await page.innerText("main"), /proxy.*Content-Security-Policy.*프록시/s);
});

test("each page's script asks Rocket Loader to leave it alone", async (t) => {
  for (const path of ["/", "/docs"]) {
    const page = await open(t, server.url + path);
    const marks = await page.$$eval("script", (all) => all.map(({ dataset }) => dataset.cfasync));
    assert.deepEqual(marks, ["false"]);
  }
});

test("with every asset failing, a game is won, and the player can be seen", async (t) => {
  const prepare = (context) => context.route("**/assets/**", (route) => route.abort());
  const page = await open(t, server.url, { prepare });
  await start(page, "UDU");
  assert.equal((await click(page, "UDU")).status, "won");
  assert.ok((await page.locator("#player svg").boundingBox()).width > 20);
});

test("a returning player gets a 304", async (t) => {
  const own = await startServer("memory");
  const page = await open(t, own.url);
  await page.goto(`${own.url}/healthz`);
  await page.goto(own.url);
  await page.waitForSelector("#start");
  assert.equal(await own.metric('bridge_http_requests_total{route="/",status="200"}'), 1);
  assert.equal(await own.metric('bridge_http_requests_total{route="/",status="304"}'), 1);
});

test("a translator's words stay, for as long as ours do not change", async (t) => {
  const page = await open(t, server.url);
  await start(page, "UUU");
  await page.evaluate(() => {
    document.documentElement.lang = "fr";
    for (const part of document.querySelectorAll("h1, #headline, #U [data-text]")) {
      part.textContent = "traduit";
    }
  });
  // The page draws itself whenever another tab saves something.
  await page.evaluate(() => dispatchEvent(new Event("storage")));
  assert.equal(await page.textContent("#headline"), "traduit");
  await click(page, "U");
  assert.equal(await page.textContent("#headline"), "Tile 2 of 3");
  assert.equal(await page.textContent("html[lang=fr] #U [data-text]"), "traduit");
});

test("a page on another origin is shown the error for a mistyped path or method", async (t) => {
  const page = await open(t, await listen(t, (_, outgoing) => outgoing.end("another origin")));
  for (const [method, path, code] of [
    ["POST", "/game", "route_not_found"],
    ["POST", "/games/x/move", "route_not_found"],
    ["PUT", "/games", "method_not_allowed"],
  ]) {
    const options = { method, headers: { "Content-Type": "application/json" }, body: "{}" };
    const ask = async ([url, init]) => (await fetch(url, init)).json();
    assert.equal((await page.evaluate(ask, [server.url + path, options])).code, code);
  }
});

test("a page on a listed origin plays with credentials, and reads Location and Retry-After", async (t) => {
  const origin = await listen(t, (_, outgoing) => outgoing.end("another origin"));
  const own = await startServer("memory", ["--create-rate", 1, "--cors-origin", origin]);
  const page = await open(t, origin);
  const seen = await page.evaluate(async (api) => {
    const headers = { "Content-Type": "application/json" };
    const post = (path, body) =>
      fetch(api + path, { method: "POST", headers, body, credentials: "include" });
    const game = (await post("/games", '{"bridge":"UUU"}')).headers.get("Location");
    for (const version of [0, 1, 2])
      await post(`${game}/moves`, JSON.stringify({ move: "U", version }));
    const { status } = await (await fetch(api + game)).json();
    const wait = (await post("/games", '{"size":3}')).headers.get("Retry-After");
    return `${status} ${(await fetch(api + game, { method: "DELETE" })).status} ${wait}`;
  }, own.url);
  assert.match(seen, /^won 204 [1-6]?\d$/);
});
