// A sanitizer has an allocator of its own, which such a limit would only crash.
// Needs: prlimit
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer, writtenPost } from "../support/server.js";
import { output, times, until } from "../support/tools.js";

test("connections that are dropped for want of memory are logged once, and the server goes on", async () => {
  const server = await startServer("memory", ["--threads", 1]);
  const limit = (bytes) => output("prlimit", ["--pid", server.process.pid, `--data=${bytes}:`]);
  const game = await server.create();
  limit(1);
  const sockets = await Promise.all(
    times(100, () => server.socket(writtenPost("/games", { size: 3 }))),
  );
  await until(() => sockets.filter(({ closed }) => closed).length >= 2);
  limit("unlimited");
  await server.play(game, "U");
  await server.stop();
  assert.equal(server.process.err.match(/dropped a connection for want of memory/g).length, 1);
});
