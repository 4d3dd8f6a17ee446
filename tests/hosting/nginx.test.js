// Needs: curl nginx openssl
// Release build only.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import test from "node:test";
import { BEHIND_PROXY, startNginx } from "../support/proxies.js";
import { Client, startServer } from "../support/server.js";

test("a game is played over TLS under a prefix, with no id in a log and no metrics", async () => {
  const server = await startServer("memory", ["--trust-proxy", 1, "--create-rate", 1]);
  const { process: nginx, cwd, curl } = await startNginx(server, "/bridge");
  const created = curl("/bridge/games", "-id", '{"bridge":"UDD"}', "-H", "X-Forwarded-Prefix: /x");
  const [, game, id] = created.match(/Location: (\/bridge\/games\/(\w+))/i);
  assert.match(created, /^HTTP\/2 201/);
  const last = [..."UDD"].map((move) => curl(`${game}/moves`, "-d", `{"move":"${move}"}`))[2];
  assert.equal(JSON.parse(last).status, "won");
  assert.match(
    curl("/bridge/games", "-d", '{"size":3}', "-H", "X-Forwarded-For: 192.0.2.1"),
    /rate_limited/,
  );
  const [, base] = curl("/bridge/openapi.yaml").match(/servers:\n {2}- url: (.*)/);
  assert.equal(new URL(base, "https://localhost/bridge/openapi.yaml").pathname, "/bridge/");
  for (const path of [
    "metrics",
    "metrics/",
    "metrics?x",
    "/metrics",
    "%6Detrics",
    "x/../metrics",
  ]) {
    assert.match(curl(`/bridge/${path}`, "--path-as-is"), /404 Not Found/);
  }
  await server.stop();
  assert.match(curl(game), /502 Bad Gateway/);
  await nginx.kill("SIGTERM");

  const logs = readdirSync(cwd).filter((name) => name.endsWith(".log"));
  const logged = logs.map((name) => readFileSync(`${cwd}/${name}`, "utf8")).join("") + nginx.err;
  assert.match(logged, /POST 201/);
  assert.ok(!logged.includes(id), logged);
});

test("cookies that are far over the server's limit are dropped", async () => {
  const { curl } = await startNginx(await startServer("memory", [], BEHIND_PROXY));
  const cookie = `Cookie: a=${"b".repeat(40000)}`;
  assert.equal(JSON.parse(curl("/games", "-d", '{"size":3}', "-H", cookie)).status, "playing");
});

test("certbot's challenge is served on the plain port", async () => {
  const { cwd, plainPort } = await startNginx(await startServer("memory"));
  const plain = new Client(plainPort);
  mkdirSync(`${cwd}/.well-known/acme-challenge`, { recursive: true });
  writeFileSync(`${cwd}/.well-known/acme-challenge/x`, "proof");
  assert.equal((await plain.get("/.well-known/acme-challenge/x")).text, "proof");
});

test("the page comes through compressed, and then as a 304", async () => {
  const { curl } = await startNginx(await startServer("memory"));
  const reply = curl("/index.html", "--compressed", "-i");
  assert.match(reply, /^Content-Encoding: gzip.*<\/html>$/ims);
  const [, tag] = reply.match(/^ETag: (.*)/im);
  assert.match(curl("/index.html", "-i", "-H", `If-None-Match: ${tag}`), /^HTTP\S+ 304/);
});
