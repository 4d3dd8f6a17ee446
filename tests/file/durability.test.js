// An acknowledged change is never lost: not to a kill, a stop, a missing sync or a failed write.
// $ROUNDS sets the number of kills.
// Needs: strace prlimit
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import test from "node:test";
import { assertProbesFail } from "../support/faults.js";
import { Players } from "../support/players.js";
import { startServer } from "../support/server.js";
import { childrenOf, output, scratch, seeded, sleep, times } from "../support/tools.js";

async function interruptPlayers(rounds, interrupt) {
  const file = `${scratch()}/games.db`;
  const moment = seeded(3);
  const players = new Players(32, seeded(4));
  let server = await startServer(file);
  for (let round = 0; round < rounds; round++) {
    const checked = players.acknowledged.size;
    const playing = players.play(server);
    await sleep(20 + moment(300));
    await interrupt(server);
    await playing;
    server = await startServer(file);
    await players.check(server, checked);
  }
  await players.check(server);
  await server.stop();
  assert.ok(players.resent > 0);
  return players;
}

test("SIGKILL loses nothing acknowledged, and a resend applies once", async (t) => {
  const rounds = Number(process.env.ROUNDS ?? 8);
  const seen = await interruptPlayers(rounds, (server) => server.process.kill("SIGKILL"));
  t.diagnostic(
    `${rounds} kills, ${seen.changes} changes in ${seen.acknowledged.size} games, ` +
      `${seen.resent} resent, of which ${seen.landed} had landed`,
  );
});

test("a stop under load answers every change that it applies", async () => {
  const seen = await interruptPlayers(4, (server) => server.stop());
  assert.equal(seen.landed, 0);
});

// LeakSanitizer cannot run under a tracer.
async function startTraced(file, ...flags) {
  const under = ["strace", "-f", "-o", `${file}.trace`, ...flags];
  const server = await startServer(file, [], { under, env: { ASAN_OPTIONS: "detect_leaks=0" } });
  const end = (signal) => {
    process.kill(childrenOf(server.process.pid)[0], signal);
    return server.process.wait();
  };
  return Object.assign(server, { end });
}

// A row's header, just before its id, gives each column's type: 8 and 9 are the numbers 0 and 1,
// which take no space. Here the version equals `stepped`, which follows the status.
// A page may also hold older copies of a row, in its free space.
function versionInPage(page, id, from = 7) {
  const at = page.indexOf(Buffer.from(id, "hex"), from);
  if (at < 0) return -1;
  const type = page[at - 7];
  const version = { 1: page[at + 16 + "playing".length], 8: 0, 9: 1 }[type] ?? -1;
  return Math.max(version, versionInPage(page, id, at + 1));
}

test("no reply shows a state before the sync of the page that holds it", async (t) => {
  const file = `${scratch()}/games.db`;
  const calls = "trace=pwrite64,fsync,fdatasync,sendto,sendmsg,writev";
  const server = await startTraced(file, "-xy", "-s", "4096", "-e", calls);
  const games = await Promise.all(times(8, () => server.create("U".repeat(20))));
  const watch = async (game) => {
    while ((await server.read(game)).json.version < 19) await server.act(game, "R");
  };
  await Promise.all(games.flatMap((game) => [server.play(game, "U".repeat(19)), watch(game)]));
  await server.end("SIGTERM");

  let written = [];
  let syncing = false;
  let replies = 0;
  const synced = new Map(games.map(({ id }) => [id, -1]));
  for (const line of readFileSync(`${file}.trace`, "utf8").split("\n")) {
    const page = line.match(/pwrite64\(.*-wal>, "([^"]*)", 4096/)?.[1];
    const [, id, version] = line.match(/id\\":\\"(\w{32}).*version\\":(\d+)/) ?? [];
    if (page) written.push(Buffer.from(page.replaceAll("\\x", ""), "hex"));
    if (/sync\(/.test(line)) syncing = line.includes("-wal>");
    if (syncing && /sync.*= 0$/.test(line)) {
      for (const [key, old] of synced) {
        synced.set(key, Math.max(old, ...written.map((bytes) => versionInPage(bytes, key))));
      }
      written = [];
    }
    if (id) assert.ok(version <= synced.get(id), `version ${version} was sent before its sync`);
    if (id) replies++;
  }
  assert.ok(replies > 8 * 20);
  assert.deepEqual([...synced.values()], Array(8).fill(19));
  t.diagnostic(`${replies} replies, each after its sync`);
});

async function assertUnavailable(server, game) {
  const reply = await server.act(game, "U");
  assert.deepEqual([reply.status, reply.json.code], [503, "store_unavailable"]);
  assert.deepEqual((await server.read(game)).json, game);
  assert.equal((await server.get("/readyz")).status, 503);
  assert.equal(await server.metric("bridge_store_up"), 0);
  assert.equal((await server.get("/healthz")).status, 200);
}

test("while writes fail it serves reads, and it recovers with no traffic", async () => {
  const file = `${scratch()}/games.db`;
  let server = await startServer(file);
  const limit = (size) => output("prlimit", ["--pid", server.process.pid, `--fsize=${size}:`]);
  const game = await server.play(await server.create(), "U");
  limit(statSync(`${file}-wal`).size + 100);
  await assertUnavailable(server, game);
  assert.equal((await server.send("POST", "/games", { size: 3 })).status, 503);
  assert.equal((await server.send("DELETE", `/games/${game.id}`)).status, 503);
  assert.equal((await server.act({ ...game, version: 0 }, "U")).status, 200);
  await assertProbesFail(server);
  limit("unlimited");
  await server.untilStatus("/readyz", 200);
  const next = await server.play(game, "U");
  assert.deepEqual(await server.play(game, "U"), next);
  assert.match(server.process.err, /\n\[ERROR\] the store is unavailable.*\n.*available again\n$/);
  await server.process.kill("SIGKILL");
  server = await startServer(file);
  assert.match(server.process.err, /with 1 game /);
  assert.deepEqual((await server.read(game)).json, next);
  await server.stop();
});

test("a change whose sync failed applies once, even if a crash brings it back", async () => {
  const file = `${scratch()}/games.db`;
  let server = await startServer(file);
  const game = await server.create();
  await server.process.kill("SIGKILL");
  server = await startTraced(file, "-e", "inject=fsync,fdatasync:error=EIO");
  await assertUnavailable(server, game);
  await server.end("SIGKILL");
  server = await startServer(file);
  assert.equal((await server.play(game, "U")).version, 1);
  await server.stop();
});
