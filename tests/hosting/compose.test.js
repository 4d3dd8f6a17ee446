// As much of compose.yaml as can be checked without a container engine.
// Needs: docker-compose haproxy
// Release build only.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { startHaproxy } from "../support/proxies.js";
import { startServer } from "../support/server.js";
import { output, scratch, times } from "../support/tools.js";

/** Returns the file as Compose fills it in, beside that .env. */
function configWith(dotEnv) {
  const cwd = scratch();
  output("cp", ["-r", "compose.yaml", "deploy", cwd]);
  writeFileSync(`${cwd}/.env`, dotEnv);
  return output("docker-compose", ["config"], { cwd, env: { PATH: process.env.PATH } });
}

test("docker-compose asks for a password, and takes it from .env", () => {
  assert.throws(() => configWith(""), /choose a password/);
  assert.match(configWith("POSTGRES_PASSWORD=hunter2"), /PGPASSWORD: hunter2/);
});

test("one service builds the image", () => {
  assert.equal(configWith("POSTGRES_PASSWORD=x").match(/^ +build:/gm).length, 1);
});

test("the published port is 8080 unless another is chosen", () => {
  assert.match(configWith("POSTGRES_PASSWORD=x"), /published: "?8080/);
  assert.match(configWith("POSTGRES_PASSWORD=x\nPUBLISHED_PORT=9000"), /published: "?9000/);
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

test("the page comes through its proxy compressed", async () => {
  const server = await startServer("memory");
  const proxy = await startHaproxy([server, server]);
  const reply = await fetch(proxy.url);
  assert.equal(reply.headers.get("Content-Encoding"), "gzip");
  assert.equal(await reply.text(), (await server.get("/")).text);
});
