// Needs: curl caddy
// Release build only.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { BEHIND_PROXY, startCaddy, startCaddyWithApp } from "../support/proxies.js";
import { startServer } from "../support/server.js";
import { scratch, until } from "../support/tools.js";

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
  const app = "a front end ".repeat(100).trim();
  writeFileSync(`${folder}/index.html`, app);
  const server = await startServer("memory", [], BEHIND_PROXY);
  const { curl } = await startCaddyWithApp(server, folder);
  for (const path of ["/", "/a/route/of/its/own", "/bridges"]) assert.equal(curl(path), app);
  assert.match(curl("/", "--compressed", "-i"), /^content-encoding: gzip/im);
  assert.match(curl("/bridge", "--location", "-H", "Accept: text/html"), /Cross the Bridge/);
  const [, game] = curl("/bridge/games", "-id", '{"size":3}').match(/^location: (\S+)/im);
  assert.match(game, /^\/bridge\/games\//);
  assert.equal(JSON.parse(curl(game)).status, "playing");
  assertMetricsArePrivate(curl, "/bridge");
});

test("headers that are far too large are refused by Caddy itself", async () => {
  const { curl } = await startCaddy(await startServer("memory", [], BEHIND_PROXY));
  const cookie = `Cookie: a=${"b".repeat(100000)}`;
  assert.match(curl("/healthz", "-i", "--http1.1", "-H", cookie), /^HTTP\S+ 431/);
});

test("behind a CDN that Caddy is told to trust, each player has a rate of their own", async () => {
  const server = await startServer("memory", ["--trust-proxy", 2, "--create-rate", 1]);
  const { curl } = await startCaddy(server, { cdn: "127.0.0.0/8" });
  const create = (player) => curl("/games", "-d", "size=3", "-H", `X-Forwarded-For: ${player}`);
  assert.match(create("192.0.2.1"), /"playing"/);
  assert.match(create("192.0.2.2"), /"playing"/);
  assert.match(create("192.0.2.1"), /rate_limited/);
});
