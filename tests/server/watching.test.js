// Watchers in crowds, across servers and behind proxies.
// Needs: pg_ctl pgbouncer nginx openssl curl
// Slow.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { Cluster, startPgbouncer } from "../support/postgres.js";
import { startNginx } from "../support/proxies.js";
import { startServer } from "../support/server.js";
import { launch, output, scratch, seeded, sleep, times, until } from "../support/tools.js";

const cluster = await Cluster.create();
const stores = { memory: "memory", file: `${scratch()}/games.db`, PostgreSQL: cluster.url };
const waitOn = (path) => `GET ${path}?after=0 HTTP/1.1\r\nHost: test\r\n\r\n`;

/**
 * Each move is sent at about the moment that its watcher arrives. A bystander has begun to wait
 * before any of them, on a game that does not change. Had any wait run out, the bystander's would
 * have done so first, so each watcher was woken by its change.
 */
async function race(player, rounds, watch) {
  const random = seeded(7);
  const unchanged = await player.create();
  let bystanderWaits = true;
  const bystander = watch(`${await player.watchPath(unchanged)}?after=0`).finally(() => {
    bystanderWaits = false;
  });
  await sleep(1000); // This head start is longer than the server's timer takes to come round.

  let game = await player.create();
  const path = await player.watchPath(game);
  while (game.version < rounds) {
    const { version } = game;
    const watching = sleep(random(6)).then(() => watch(`${path}?after=${version}`));
    await sleep(random(12));
    game = await player.play(game, "DR"[version % 2]);
    const { id, ...expected } = game;
    assert.deepEqual(await watching, expected);
    assert.ok(bystanderWaits, "a change was missed until the wait ran out");
  }
  await player.play(unchanged, "U");
  assert.equal((await bystander).version, 1);
}

for (const [name, start] of Object.entries({
  directly: () => cluster.url,
  "through PgBouncer": () => startPgbouncer(cluster),
})) {
  test(`no change on another server is missed, ${name}`, async () => {
    const url = await start();
    const [player, other] = await Promise.all(times(2, () => startServer(url)));
    const watch = async (path) => (await other.get(path)).json;
    await Promise.all(times(16, () => race(player, 8, watch)));
    await Promise.all([player.stop(), other.stop()]);
  });
}

test("the database is asked nothing for watchers while there are none", async () => {
  cluster.configure("log_statement = 'all'");
  const looks = () => readFileSync(`${cluster.directory}/log`, "utf8").split("AS seen(").length;
  const server = await startServer(cluster.url);
  const game = await server.create();
  const before = looks();
  const watching = server.get(`${await server.watchPath(game)}?after=0`);
  await until(() => looks() > before);
  await server.play(game, "U");
  await watching;
  await sleep(400);
  const after = looks();
  await sleep(1000);
  assert.equal(looks(), after);
  cluster.configure("log_statement = 'none'");
  await server.stop();
});

test("through the manual's nginx no change is missed, and a wait ends after 25 seconds", async () => {
  const server = await startServer("memory", ["--trust-proxy", 1, "--access-log", "--timeout", 5]);
  const { cwd, port, process: nginx } = await startNginx(server, "/bridge");
  const watch = async (path) => {
    const url = `https://localhost:${port}/bridge${path}`;
    const curl = launch(["curl", "-sS", "--noproxy", "*", "--cacert", `${cwd}/bridge.crt`, url]);
    assert.equal(await curl.wait(40), 0, curl.err);
    return JSON.parse(curl.out);
  };
  const { id, ...unchanged } = await server.createSeeded("our-own-seed");
  const path = await server.watchPath({ id });
  const started = performance.now();
  const unanswered = watch(`${path}?after=0`);
  await race(server, 30, watch);
  assert.deepEqual(await unanswered, unchanged);
  assert.ok(performance.now() - started >= 25000);
  await Promise.all([server.stop(), nginx.kill("SIGTERM")]);
  const logs = server.process.out + server.process.err + output("sh", ["-c", `cat ${cwd}/*.log`]);
  assert.match(logs, /"route":"\/watch\/\{token\}","status":200/);
  for (const secret of [path.slice(-20), "our-own-seed", id]) assert.ok(!logs.includes(secret));
});

for (const [name, store] of Object.entries(stores)) {
  test(`watchers that vanish leave nothing, and a stop answers thousands (${name})`, async () => {
    const server = await startServer(store);
    const connections = () => server.metric("bridge_http_connections");
    const games = [];
    while (games.length < 20) games.push(await server.create());
    const paths = [];
    for (const game of games) paths.push(await server.watchPath(game));
    const crowd = (count) => Promise.all(times(count, (n) => server.socket(waitOn(paths[n % 20]))));
    for (const [index, socket] of (await crowd(300)).entries()) {
      socket[["destroy", "resetAndDestroy", "end"][index % 3]]();
    }
    for (const [index, game] of games.entries()) {
      await server.play(game, "U");
      paths[index] = await server.watchPath(await server.create());
    }
    await until(async () => (await connections()) === 1);

    const waiting = [];
    while (waiting.length < 2000) waiting.push(...(await crowd(500)));
    await until(async () => (await connections()) > 2000);
    await server.stop();
    assert.doesNotMatch(server.process.err, /ERROR/);
    await until(() => waiting.every((socket) => socket.closed));
    for (const { received } of waiting) assert.match(received, /^HTTP\/1.1 200 .*"version":0/s);
  });
}
