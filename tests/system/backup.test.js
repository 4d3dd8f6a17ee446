// Needs: sqlite3 prlimit
import assert from "node:assert/strict";
import * as fs from "node:fs";
import test from "node:test";
import { Players } from "../support/players.js";
import { BUILD, launchGame, startServer } from "../support/server.js";
import { codeBlocks, launch, output, scratch, seeded, until } from "../support/tools.js";

async function storeOf(games) {
  const cwd = scratch();
  await (await startServer("bridge-games.db", [], { cwd })).stop();
  const fill = `INSERT INTO games (id, status, stepped, attempts, version, expires_at, salt, bridge,
    preset) SELECT randomblob(16), 'playing', 0, 1, 0, 4e9, randomblob(16), 'UDU', 0
    FROM generate_series(1, ${games})`;
  output("sqlite3", ["bridge-games.db", fill], { cwd });
  return cwd;
}

async function shell(script, cwd) {
  const env = { PATH: `${BUILD}:${process.env.PATH}` };
  const started = launch(["sh", "-ec", script], { cwd, env });
  assert.equal(await started.wait(120), 0, started.err);
}

test("the manual's backup ends on a busy server, and its restore has every earlier move", async () => {
  const cwd = await storeOf(100000);
  const [backup, restore] = codeBlocks("docs/storage.md", "sh");
  let server = await startServer("bridge-games.db", [], { cwd });
  const players = new Players(16, seeded(5));
  const playing = players.play(server);
  await until(() => players.changes > 300);
  const [before, changes] = [[...players.acknowledged.values()], players.changes];
  await shell(backup, cwd);
  assert.ok(players.changes > changes);
  assert.equal(fs.statSync(`${cwd}/backup.db`).mode & 0o777, 0o600);
  const later = await server.create();
  await server.process.kill("SIGKILL");
  await playing;

  await shell(restore, cwd);
  server = await startServer("bridge-games.db", [], { cwd });
  for (const game of before) assert.ok((await server.read(game)).json.version >= game.version);
  assert.equal((await server.read(later)).status, 404);
  assert.ok((await server.metric("bridge_games_live")) >= 100000 + before.length);
  await server.stop();
  assert.deepEqual(fs.readdirSync(cwd), ["backup.db", "bridge-games.db"]);
});

test("a backup that fails says why, and leaves every file as it was", async () => {
  const cwd = await storeOf(5000);
  fs.writeFileSync(`${cwd}/taken`, "notes");
  fs.symlinkSync("nowhere", `${cwd}/dangling`);
  for (const [words, status, cause, under] of [
    ["taken", 1, /never replaces a file/],
    ["dangling", 1, /File exists/],
    ["missing/copy", 1, /No such file or directory/],
    ["copy", 1, /cannot copy the store/, ["prlimit", "--fsize=100000"]],
    ["--store absent.db copy", 1, /cannot open the store absent.db/],
    ["--store taken copy", 1, /not a bridge-game database/],
    ["--store memory copy", 1, /copies a file store/],
    ["--store postgres://u:s3cret@127.0.0.1:1/x copy", 1, /with pg_dump\n$/],
    ["--store bridge-games.db", 2, /needs the name/],
    ["one two", 2, /unknown option 'two'/],
  ]) {
    const backup = launchGame(["backup", ...words.split(" ")], { cwd, under });
    assert.equal(await backup.wait(), status, backup.err);
    assert.match(backup.err, cause);
    assert.deepEqual(fs.readdirSync(cwd), ["bridge-games.db", "dangling", "taken"], words);
  }
  assert.equal(fs.readFileSync(`${cwd}/taken`, "utf8"), "notes");
});

test("a backup that is interrupted is whole", async () => {
  const cwd = await storeOf(200000);
  const backup = launchGame(["backup", "copy"], { cwd });
  await until(() => fs.readdirSync(cwd).some((name) => name.startsWith("copy")));
  assert.equal(await backup.kill("SIGINT"), 0);
  assert.equal(output("sqlite3", ["copy", "SELECT count(*) FROM games"], { cwd }), "200000");
  assert.deepEqual(fs.readdirSync(cwd), ["bridge-games.db", "copy"]);
});
