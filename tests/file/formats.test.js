// Files of every format, and their upgrade.
// Needs: sqlite3 strace
import assert from "node:assert/strict";
import test from "node:test";
import {
  assertFixtureIsWhole,
  FORMATS,
  fixtureFile,
  fixtureGames,
  LATEST_FORMAT,
} from "../support/fixtures.js";
import { GAME, launchServer, startServer } from "../support/server.js";
import { childrenOf, output, scratch, until } from "../support/tools.js";

for (const version of FORMATS) {
  test(`a version ${version} file opens whole, and again after that`, async () => {
    const file = fixtureFile(version);
    for (let starts = 2; starts > 0; starts--) {
      const server = await startServer(file);
      await assertFixtureIsWhole(server, version);
      await server.stop();
    }
  });
}

test("a new file and an upgraded one have the released schema", async () => {
  const dump = (file) =>
    output("sqlite3", [file, ".schema", "PRAGMA application_id", "PRAGMA user_version"]);
  for (const file of [`${scratch()}/games.db`, ...FORMATS.map(fixtureFile)]) {
    await (await startServer(file)).stop();
    assert.equal(dump(file), dump(fixtureFile(LATEST_FORMAT)));
  }
});

test("an old game lists its falls only if none was missed", async () => {
  const server = await startServer(fixtureFile(1));
  const [fresh, , fallen] = fixtureGames(1);
  assert.deepEqual((await server.play(fresh, "D")).falls, [1]);
  assert.equal((await server.play(fallen, "RD".repeat(30))).falls, undefined);
  await server.stop();
});

function shapeOf(file) {
  const versionColumnsAndTables = `SELECT (SELECT * FROM pragma_user_version), count(*),
    (SELECT count(*) FROM sqlite_schema) FROM pragma_table_info('games')`;
  return output("sqlite3", [file, versionColumnsAndTables]);
}

for (const journal of ["DELETE", "WAL"]) {
  test(`an upgrade killed at any write leaves one format or the other (${journal})`, async () => {
    const formats = new Set();
    for (const call of ["pwrite64", "fdatasync", "fsync", "unlink"]) {
      for (let when = 1, killed = true; killed; when++) {
        const file = fixtureFile(1);
        output("sqlite3", [file, `PRAGMA journal_mode = ${journal}`]);
        const under = [
          "strace",
          "-o",
          "/dev/null",
          "-e",
          `inject=${call}:signal=KILL:when=${when}`,
        ];
        const traced = launchServer(file, [], { under });
        await until(() => traced.status !== undefined || traced.err.includes("serving"));
        killed = traced.status !== undefined;
        if (!killed) process.kill(childrenOf(traced.pid)[0], "SIGKILL");
        await traced.wait();
        const copy = scratch();
        output("sh", ["-c", `cp ${file}* ${copy}`]);
        if (killed) formats.add(shapeOf(`${copy}/games.db`));
        const server = await startServer(file);
        await assertFixtureIsWhole(server, 1);
        await server.stop();
      }
    }
    assert.deepEqual(formats, new Set([1, LATEST_FORMAT].map(fixtureFile).map(shapeOf)));
  });
}

test("a seed keeps its bridge across a restart and a backup, and on no other store", async () => {
  const file = fixtureFile(1);
  const backup = `${scratch()}/backup.db`;
  const commitmentOn = async (store) => {
    const server = await startServer(store);
    const { commitment } = await server.createSeeded("2027-01-01");
    await server.stop();
    return commitment;
  };
  const first = await commitmentOn(file);
  output(GAME, ["backup", "--store", file, backup]);
  assert.deepEqual([await commitmentOn(file), await commitmentOn(backup)], [first, first]);
  const others = await Promise.all([fixtureFile(1), "memory", "memory"].map(commitmentOn));
  assert.equal(new Set([first, ...others]).size, 4);
});
