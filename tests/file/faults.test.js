// A disk that hangs, and files and rows that are changed under the server.
// Needs: sqlite3
import assert from "node:assert/strict";
import * as fs from "node:fs";
import test from "node:test";
import * as faults from "../support/faults.js";
import { BUILD, GAME, startServer, writtenPost } from "../support/server.js";
import { output, scratch, times, until } from "../support/tools.js";

async function startHangable(flags) {
  const directory = scratch();
  const HANG_WHILE = `${directory}/hang`;
  const options = { game: `${BUILD}/tests/bridge-game-hanging`, env: { HANG_WHILE } };
  const server = await startServer(`${directory}/games.db`, flags, options);
  const hang = () => {
    fs.writeFileSync(HANG_WHILE, "");
    return () => fs.rmSync(HANG_WHILE);
  };
  return Object.assign(server, { hang });
}

test("while the disk hangs, changes get 503, reads go on, and no connection is kept", async () => {
  const server = await startHangable(["--max-connections", 20]);
  const game = await server.create();
  const release = server.hang();
  await faults.assertRefused([server.act(game, "U")]);
  assert.equal((await server.get("/readyz")).status, 503);
  const create = writtenPost("/games", { size: 3 });
  for (const socket of await Promise.all(times(60, () => server.socket(create)))) socket.destroy();
  // The server is full until it has noticed that those sockets are closed.
  await server.untilStatus("/healthz", 200);
  await until(async () => (await server.metric("bridge_http_connections")) === 1);
  assert.deepEqual((await server.read(game)).json, game);
  release();
  await faults.assertRecovers(server, game);
});

function replace(path) {
  fs.copyFileSync(path, `${path}.new`);
  fs.renameSync(`${path}.new`, path);
}

for (const [name, harm] of Object.entries({
  "the file is removed": (file) => fs.rmSync(file),
  "the file is replaced": replace,
  "a backup is copied over the file": (file) => {
    output(GAME, ["backup", "--store", file, `${file}.backup`]);
    fs.writeFileSync(file, fs.readFileSync(`${file}.backup`));
  },
  "the log is removed": (file) => fs.rmSync(`${file}-wal`),
  "the log is replaced": (file) => replace(`${file}-wal`),
  "the log is emptied": (file) => fs.truncateSync(`${file}-wal`),
})) {
  test(`after ${name}, nothing is acknowledged, and one line says what to do`, async () => {
    const file = `${scratch()}/games.db`;
    const server = await startServer(file);
    await server.create();
    harm(file);
    await faults.assertRefused(times(50, () => server.send("POST", "/games", { size: 3 })));
    assert.equal((await server.get("/readyz")).status, 503);
    await server.stop();
    assert.match(
      server.process.err,
      /^.*\n\[ERROR\] .*removed or replaced.*stop the server.*\n.*stopping on SIGTERM\n$/,
    );
  });
}

test("a server that nobody plays on is not ready while its file is away", async () => {
  const file = `${scratch()}/games.db`;
  const server = await startServer(file);
  fs.renameSync(file, `${file}.away`);
  await server.untilStatus("/readyz", 503);
  fs.renameSync(`${file}.away`, file);
  await server.untilStatus("/readyz", 200);
  await server.stop();
});

test("creates that an outage refuses do not use up --create-rate", async () => {
  const file = `${scratch()}/games.db`;
  const server = await startServer(file, ["--create-rate", 2]);
  fs.renameSync(file, `${file}.away`);
  await server.untilStatus("/readyz", 503);
  await faults.assertRefused(times(5, () => server.send("POST", "/games", { size: 3 })));
  fs.renameSync(`${file}.away`, file);
  await server.untilStatus("/readyz", 200);
  await server.create();
  await server.stop();
});

test("the log line's advice saves the games", async () => {
  const file = `${scratch()}/games.db`;
  let server = await startServer(file);
  const game = await server.create();
  fs.renameSync(file, `${file}.away`);
  await faults.assertRefused([server.act(game, "U")]);
  await faults.assertProbesFail(server);
  fs.renameSync(`${file}.away`, file);
  await server.untilStatus("/readyz", 200);
  const moved = await server.play(game, "U");
  fs.rmSync(`${file}-wal`);
  await faults.assertRefused([server.act(moved, "U")]);
  await server.stop();
  server = await startServer(file);
  assert.deepEqual((await server.read(game)).json, moved);
  await server.stop();
});

test("a row that is deleted or spoiled by hand harms no other game", async () => {
  const file = `${scratch()}/games.db`;
  const server = await startServer(file);
  const [deleted, ...others] = await Promise.all(times(30, () => server.create()));
  const edits = `DELETE FROM games WHERE id = x'${deleted.id}';
    UPDATE games SET status = 'lost' WHERE id = x'${others[0].id}'; PRAGMA wal_checkpoint(TRUNCATE)`;
  output("sqlite3", ["-cmd", ".timeout 5000", file, edits]);
  const replies = await Promise.all([deleted, ...others].map((game) => server.act(game, "U")));
  assert.deepEqual(
    replies.map(({ status }) => status),
    [404, ...others.map(() => 200)],
  );
  assert.equal(await server.metric("bridge_store_failures_total"), 0);
  await server.stop();
});
