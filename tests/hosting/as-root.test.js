// Owners, mounts and process 1, which only root can arrange.
// Needs: --root unshare
// Release build only.
import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { dirname } from "node:path";
import test from "node:test";
import { command, contentsOf, sqlite } from "../support/archives.js";
import { assertFixtureIsWhole, fixtureFile } from "../support/fixtures.js";
import { GAME, launchGame, refusal, startServer } from "../support/server.js";
import { childrenOf, scratch, until } from "../support/tools.js";

const USER = 54321;

/** Options that run a copy of the executable as that user, who cannot reach the build. */
function asUser() {
  const directory = scratch();
  fs.chmodSync(directory, 0o755);
  fs.copyFileSync(GAME, `${directory}/game`);
  return { game: `${directory}/game`, uid: USER, gid: USER };
}

function usersDirectory() {
  const directory = scratch();
  fs.chownSync(directory, USER, USER);
  return directory;
}

/** Options that run the executable after these commands, with mounts of its own. */
const afterMounting = (script) => ({
  under: ["unshare", "--mount", "sh", "-ec", `${script}; exec "$0" "$@"`],
});

test("a restore gives the file to the directory's owner, or to the old file's", async () => {
  const store = `${usersDirectory()}/games.db`;
  await command(0, ["restore", "--store", store, fixtureFile(2)]);
  await (await startServer(store, [], asUser())).stop();
  fs.chownSync(store, USER + 1, USER + 2);
  await command(0, ["restore", "--store", store, "--replace", fixtureFile(1)]);
  const { uid, gid } = fs.statSync(store);
  assert.deepEqual([uid, gid], [USER + 1, USER + 2]);
});

test("a server that may not open a file says who owns it, who it is, and what to do", async () => {
  for (const suffix of ["", "-wal"]) {
    const store = `${usersDirectory()}/games.db`;
    fs.writeFileSync(store + suffix, "", { mode: 0o600 });
    const line = await refusal(store, [], asUser());
    assert.match(line, RegExp(`belongs to root .* runs as user ${USER};`));
    assert.ok(line.endsWith(`sudo chown ${USER} ${store}${suffix}\n`), line);
  }
});

test("a low port is refused with what to do", async () => {
  // In a network of its own, ports below 1024 need a privilege, whatever this machine's setting is.
  const under = ["unshare", "--net", "--setuid", `${USER}`];
  const line = await refusal("memory", ["--port", 80], { game: asUser().game, under });
  assert.match(line, /port 80: Permission denied; .*privilege.*higher --port.*proxy/);
});

for (const [state, signal] of Object.entries({ stopped: "SIGTERM", crashed: "SIGKILL" })) {
  test(`a ${state} store is backed up from a read-only mount, and from a full disk`, async () => {
    const from = scratch();
    const mount = scratch();
    const server = await startServer(`${from}/games.db`);
    await server.create();
    await server.process.kill(signal);
    const fill = `mount -t tmpfs -o size=1m none ${mount}; cp ${from}/games.db* ${mount}
      rm -f ${mount}/*-shm`;
    for (const limit of [
      `mount -o remount,ro ${mount}`,
      `! cat /dev/zero >${mount}/filler 2>/dev/null`,
    ]) {
      const copy = `${scratch()}/copy.db`;
      const args = ["backup", "--store", `${mount}/games.db`, copy];
      await command(0, args, afterMounting(`${fill}; ${limit}`));
      assert.equal(sqlite(copy, "SELECT count(*) FROM games"), "1");
    }
  });
}

const mountedAlone = (path) => afterMounting(`mount --bind ${path} ${path}`);

test("a file that is mounted by itself is refused untouched, and its directory is served", async () => {
  const empty = `${scratch()}/games.db`;
  fs.writeFileSync(empty, "");
  for (const store of [fixtureFile(1), empty]) {
    const before = contentsOf(dirname(store));
    assert.match(await refusal(store, [], mountedAlone(store)), /mount its directory instead/);
    assert.deepEqual(contentsOf(dirname(store)), before);
    const server = await startServer(store, [], mountedAlone(dirname(store)));
    await server.stop();
  }
});

test("backup and restore read a file that is mounted by itself, but do not replace one", async () => {
  const mounted = fixtureFile(2);
  const copy = `${scratch()}/copy.db`;
  const restored = `${scratch()}/games.db`;
  await command(0, ["backup", "--store", mounted, copy], mountedAlone(mounted));
  await command(0, ["restore", "--store", restored, mounted], mountedAlone(mounted));
  for (const store of [copy, restored]) {
    const server = await startServer(store);
    await assertFixtureIsWhole(server, 2);
    await server.stop();
  }
  const replacing = ["restore", "--store", mounted, "--replace", copy];
  assert.match(await command(1, replacing, mountedAlone(mounted)), /mount its directory instead/);
});

for (const [signal, status] of Object.entries({ SIGINT: 130, SIGTERM: 143 })) {
  test(`as process 1, every command that is waiting ends on ${signal}`, async (t) => {
    // This takes connections, and never answers.
    const silent = createServer().listen(0, "127.0.0.1");
    await once(silent, "listening");
    t.after(() => silent.close());
    const { port } = silent.address();
    const database = `postgresql://127.0.0.1:${port}/x`;
    const cwd = scratch();
    const options = { cwd, under: ["unshare", "--pid", "--fork", "--kill-child"] };
    const stop = async (started) => {
      process.kill(childrenOf(started.pid)[0], signal);
      assert.equal(await started.wait(5), status, started.err);
    };

    const playing = launchGame(["play"], options);
    await until(() => playing.out);
    await stop(playing);
    for (const args of [
      ["health", "--port", port],
      ["backup", "--store", database, "copy.db"],
      ["restore", "--store", database, fixtureFile(2)],
    ]) {
      const started = launchGame(args, options);
      const [socket] = await once(silent, "connection");
      await stop(started);
      socket.destroy();
    }
    assert.deepEqual(fs.readdirSync(cwd), []);
  });
}
