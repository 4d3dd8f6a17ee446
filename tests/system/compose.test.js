// As much of compose.yaml as can be checked without a container engine.
// Needs: docker-compose haproxy
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startHaproxy } from "../support/proxies.js";
import { startServer } from "../support/server.js";
import { output, times } from "../support/tools.js";

test("docker-compose accepts the file, and asks for a password", () => {
  const config = (POSTGRES_PASSWORD) =>
    output("docker-compose", ["config", "--services"], {
      env: { ...process.env, POSTGRES_PASSWORD },
    });
  assert.deepEqual(config("x").split("\n").sort(), ["database", "proxy", "server-1", "server-2"]);
  assert.throws(() => config(""), /choose a password/);
});

test("its proxy takes turns, names the client, and keeps the metrics private", async () => {
  const flags = ["--trust-proxy", 1, "--create-rate", 1];
  const servers = await Promise.all(times(2, () => startServer("memory", flags)));
  const proxy = await startHaproxy(servers);
  for (const [n, status] of [201, 201, 429].entries()) {
    const forged = { "X-Forwarded-For": `192.0.2.${n}` };
    assert.equal((await proxy.send("POST", "/games", { size: 3 }, forged)).status, status);
  }
  for (const path of ["/metrics/", "//metrics"]) assert.equal((await proxy.get(path)).status, 404);
});
