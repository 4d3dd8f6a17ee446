// The metrics and the access log.
// Needs: promtool
import assert from "node:assert/strict";
import { constants, openSync, readFileSync, writeSync } from "node:fs";
import test from "node:test";
import { Client, GAME, launchServer, startServer } from "../support/server.js";
import { freePort, output, scratch, sleep, times, until } from "../support/tools.js";

test("metrics count each thing once, and take no label from a client", async () => {
  const server = await startServer(`${scratch()}/games.db`);
  const nearlyWon = await server.play(await server.create(), "UU");
  await server.play(nearlyWon, "U");
  await server.play(nearlyWon, "U");
  await server.play(await server.create(), "DQ");
  await server.send("PURGE", "/invented");
  await server.get("/games/invented");
  const { text } = await server.get("/metrics");
  for (const line of [
    'bridge_http_requests_total{route="/games",status="201"} 2',
    'bridge_http_requests_total{route="/games/{id}/moves",status="200"} 5',
    'bridge_http_requests_total{route="/games/{id}",status="404"} 1',
    'bridge_http_requests_total{route="unmatched",status="404"} 1',
    'bridge_http_request_duration_seconds_bucket{le="+Inf"} 10',
    "bridge_http_request_duration_seconds_count 10",
    `bridge_build_info{version="${output(GAME, ["--version"]).split(" ")[1]}"} 1`,
    "bridge_games_live 2",
    "bridge_games_max 1000000",
    "bridge_store_up 1",
    "bridge_games_won_total 1",
    "bridge_games_quit_total 1",
    "bridge_store_commits_total 7",
    "bridge_store_changes_total 7",
    "bridge_store_failures_total 0",
  ]) {
    assert.ok(text.includes(`\n${line}\n`), `${line} is not in\n${text}`);
  }
  assert.doesNotMatch(text, /invented|PURGE/);
  assert.equal(output("promtool", ["check", "metrics"], { input: text }), "");
  await server.stop();
});

test("watchers are counted while they wait, and their wait is left out of the latency", async () => {
  const server = await startServer("memory");
  const game = await server.create();
  const path = await server.watchPath(game);
  const watching = times(3, () => server.get(`${path}?after=0`));
  await until(async () => (await server.metric("bridge_watchers_waiting")) === 3);
  await sleep(1500);
  await server.play(game, "U");
  await Promise.all(watching);
  assert.equal(await server.metric("bridge_watchers_waiting"), 0);
  assert.ok((await server.metric("bridge_http_request_duration_seconds_sum")) < 3 * 1.5);
  await server.stop();
});

test("the shipped alerts fire for a sick server alone, on metrics that exist", async () => {
  output("promtool", ["check", "config", "deploy/prometheus.yml"]);
  output("promtool", ["test", "rules", "tests/data/alerts.test.yml"]);
  const server = await startServer("memory");
  const { text } = await server.get("/metrics");
  for (const name of readFileSync("deploy/alerts.yml", "utf8").match(/bridge_\w+/g)) {
    assert.match(text, RegExp(`^${name}[ {]`, "m"));
  }
  await server.stop();
});

test("an address that --create-rate refuses is named once", async () => {
  const server = await startServer("memory", ["--create-rate", 1, "--trust-proxy", 1]);
  for (const status of [201, 429, 429]) {
    const from = { "X-Forwarded-For": "192.0.2.7" };
    assert.equal((await server.send("POST", "/games", { size: 3 }, from)).status, status);
  }
  await server.stop();
  assert.equal(
    server.process.err.match(/warning: .* from 192\.0\.2\.7,.*--create-rate/g).length,
    1,
  );
});

test("--max-header-size sets the limit, and the requests that it refuses are logged once", async () => {
  const server = await startServer("memory", ["--max-header-size", 8192]);
  const statuses = new Set();
  for (let size = 6000; size < 9000; size += 50) {
    statuses.add((await server.send("GET", "/", undefined, { Filler: "x".repeat(size) })).status);
  }
  await server.stop();
  assert.deepEqual([...statuses].sort(), [200, 431]);
  assert.equal(server.process.err.match(/warning: .*--max-header-size/g).length, 1);
});

test("the access log has a line a request, and nothing of the client's own", async () => {
  const server = await startServer("memory", ["--access-log", "--trust-proxy", 1]);
  const { id } = await server.play(await server.create(), "U");
  await server.send("PURGE", `/x/${id}?${id}`, undefined, { "X-Forwarded-For": "2001:db8::1" });
  await server.send("GET", '/games/%0A"', undefined, { "X-Forwarded-For": '"' });
  await server.stop();
  const lines = server.process.out.trimEnd().split("\n");
  const entries = lines.map((line) => {
    const { time, duration_us, ...rest } = JSON.parse(line);
    assert.ok(Date.parse(time) > 0 && duration_us >= 0);
    return rest;
  });
  const client = "127.0.0.1";
  const game = id.slice(0, 8);
  assert.deepEqual(entries, [
    { client, method: "POST", route: "/games", game, status: 201 },
    { client, method: "POST", route: "/games/{id}/moves", game, status: 200 },
    {
      client: "2001:db8::1",
      method: "OTHER",
      route: "unmatched",
      status: 404,
      code: "route_not_found",
    },
    { client, method: "GET", route: "/games/{id}", status: 404, code: "game_not_found" },
  ]);
});

for (const [state, method] of Object.entries({ closed: "destroy", stalled: "pause" })) {
  test(`a ${state} log pipe costs lines, not the server`, async () => {
    const server = await startServer("memory", ["--access-log"]);
    server.process.child.stdout[method]();
    await until(() => server.metric("bridge_access_log_dropped_total"));
    assert.equal((await server.play(await server.create(), "UUU")).status, "won");
    server.process.child.stdout.destroy();
    await server.stop();
  });
}

test("a full standard error blocks no request and no stop", async () => {
  const pipe = `${scratch()}/pipe`;
  output("mkfifo", [pipe]);
  const filler = openSync(pipe, constants.O_RDWR | constants.O_NONBLOCK);
  assert.throws(() => {
    for (;;) writeSync(filler, Buffer.alloc(4096));
  }, /EAGAIN/);
  const client = new Client(await freePort());
  const under = ["sh", "-c", `exec "$0" "$@" 2>${pipe}`];
  const server = launchServer("memory", ["--port", client.port, "--threads", 1], { under });
  await client.untilStatus("/healthz", 200);
  const warnedOf = { "X-Forwarded-For": "192.0.2.1" };
  assert.equal((await client.send("POST", "/games", { size: 3 }, warnedOf)).status, 201);
  assert.equal(await server.kill("SIGTERM"), 0);
});

test("a full server warns once, however many it refuses", async () => {
  const server = await startServer("memory", ["--max-games", 1]);
  for (const status of [201, 503, 503, 503]) {
    assert.equal((await server.send("POST", "/games", { size: 3 })).status, status);
  }
  await server.stop();
  assert.equal(server.process.err.match(/warning: .*--max-games/g).length, 1);
});
