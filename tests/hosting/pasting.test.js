// A person with only curl wins by pasting what the server prints, wherever the server stands.
// Needs: curl caddy nginx haproxy openssl
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import {
  BEHIND_PROXY,
  startCaddy,
  startCaddyWithApp,
  startHaproxy,
  startHaproxyWithTlsAndPrefix,
  startNginx,
} from "../support/proxies.js";
import { startServer } from "../support/server.js";
import { output, scratch } from "../support/tools.js";

const server = await startServer("memory", [], BEHIND_PROXY);

// A proxy must replace or drop these.
const FORGED = ["-H", "X-Forwarded-Prefix: /forged", "-H", "X-Forwarded-Proto: gopher"];

function assertWinsAt(address, ...options) {
  const printed = output("tests/support/paste-game", [`curl ${address}/`, ...FORGED, ...options]);
  assert.match(printed, /^Outcome: success$/m);
  for (const url of printed.match(/\w+:\/\/\S+/g)) assert.ok(url.startsWith(`${address}/`), url);
}

for (const [way, prefix, start] of [
  ["Caddy", "", () => startCaddy(server)],
  ["Caddy", "/bridge", () => startCaddyWithApp(server, scratch())],
  ["nginx", "", () => startNginx(server)],
  ["nginx", "/bridge", () => startNginx(server, "/bridge")],
  ["HAProxy", "/bridge", () => startHaproxyWithTlsAndPrefix(server)],
]) {
  test(`a game is won through ${way}, over TLS, at ${prefix}/`, async () => {
    const { port, certificate } = await start();
    assertWinsAt(`https://localhost:${port}${prefix}`, "--ipv4", "--cacert", certificate);
  });
}

test("a game is won through HAProxy as Compose runs it", async () => {
  assertWinsAt((await startHaproxy([server, server])).url);
});
