// Needs: curl caddy
// Release build only.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { BEHIND_PROXY, startCaddy } from "../support/proxies.js";
import { startServer } from "../support/server.js";
import { codeBlocks, scratch, until } from "../support/tools.js";

const METRICS = ["metrics", "metrics/", "metrics?x", "/metrics", "%6Detrics", "x/../metrics"];

function assertMetricsArePrivate(curl, prefix) {
  for (const path of METRICS) {
    assert.match(curl(`${prefix}/${path}`, "-i", "--path-as-is"), /^HTTP\S+ 404/, path);
  }
}

test("a game is played over TLS, with large cookies, no metrics and no id in the log", async () => {
  const server = await startServer("memory", ["--create-rate", 1], BEHIND_PROXY);
  const { process: caddy, curl } = await startCaddy(server);
  const cookie = ["-H", `Cookie: a=${"b".repeat(40000)}`];
  const created = curl(
    "/games",
    "-id",
    '{"bridge":"UDD"}',
    "-H",
    "X-Forwarded-Prefix: /x",
    ...cookie,
  );
  const [, game, id] = created.match(/^location: (\/games\/(\w+))/im);
  const moves = [..."UDD"].map((move) => curl(`${game}/moves`, "-d", `{"move":"${move}"}`));
  assert.equal(JSON.parse(moves[2]).status, "won");
  const forged = ["-H", "X-Forwarded-For: 192.0.2.1"];
  assert.match(curl("/games", "-d", '{"size":3}', ...forged), /rate_limited/);
  assert.match(curl("/games", "-d", '{"size":3}', "--interface", "127.0.1.2"), /"playing"/);
  assert.match(curl("/index.html", "--compressed", "-i"), /^content-encoding: gzip.*<\/html>$/ims);
  assertMetricsArePrivate(curl, "");

  await server.stop();
  assert.match(curl(game, "-i", "--referer", `https://localhost${game}`), /^HTTP\S+ 502/);
  await until(() => caddy.err.includes('"status":502'));
  assert.ok(!caddy.err.includes(id), caddy.err);
});

test("the manual's lines put a front end at the root, and the game under /bridge/", async () => {
  const folder = scratch();
  writeFileSync(`${folder}/index.html`, "a front end");
  const [site] = codeBlocks("docs/installing.md", "caddy");
  const server = await startServer("memory", [], BEHIND_PROXY);
  const { curl } = await startCaddy(server, site.replace("/var/www/html", folder));
  assert.equal(curl("/"), "a front end");
  assert.match(curl("/bridge", "--location", "-H", "Accept: text/html"), /Cross the Bridge/);
  const [, game] = curl("/bridge/games", "-id", '{"size":3}').match(/^location: (\S+)/im);
  assert.match(game, /^\/bridge\/games\//);
  assert.equal(JSON.parse(curl(game)).status, "playing");
  assertMetricsArePrivate(curl, "/bridge");
});
