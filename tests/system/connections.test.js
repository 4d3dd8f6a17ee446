// Clients that vanish, the connection limit, and stopping.
// Needs: prlimit
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import test from "node:test";
import { BUILD, Client, startServer, writtenPost } from "../support/server.js";
import { cpuSeconds, freeze, sleep, times, until } from "../support/tools.js";

const CREATE = writtenPost("/games", { size: 3 });
const slowStore = (ms) => ({ game: `${BUILD}/tests/bridge-game-deferring`, env: { DEFER_MS: ms } });

test("clients that vanish at any stage leave nothing behind", async () => {
  const server = await startServer("memory", [], slowStore(50));
  const descriptors = () => readdirSync(`/proc/${server.process.pid}/fd`).length;
  const before = descriptors();
  const head = "POST /games HTTP/1.1\r\nHost: test\r\nOrigin: a\r\nAccept-Language: ko\r\n";
  const stages = [
    "",
    "POST /ga",
    head,
    `${head}Content-Length: 10\r\n\r\n{"si`,
    `${head}Transfer-Encoding: chunked\r\n\r\n4\r\n{"si`,
    `${head}Transfer-Encoding: chunked\r\n\r\n4\r\n{"si\r\nnot a size\r\n`,
    `${head}Transfer-Encoding: chunked\r\n\r\n2000\r\n${" ".repeat(5000)}`,
    `${head}Content-Length: 9000\r\n\r\n{"si`,
    `${head}Content-Length: 10\r\n\r\n{"size":3}`,
    CREATE.repeat(3),
  ];
  for (const vanish of ["destroy", "resetAndDestroy", "end"]) {
    for (const ms of [0, 20]) {
      // With no pause, the stopped server finds each client's data and its close together.
      if (!ms) await freeze(server.process.pid);
      const sockets = await Promise.all(stages.map((stage) => server.socket(stage)));
      await sleep(ms);
      for (const socket of sockets) socket[vanish]();
      await sleep(5);
      server.process.child.kill("SIGCONT");
    }
  }
  await until(() => descriptors() === before);
  assert.equal(await server.metric("bridge_http_connections"), 1);
  await server.stop();
});

test("it raises its descriptor limit, rests when that is reached, and serves again", async () => {
  const under = ["prlimit", "--nofile=40:200"];
  const server = await startServer("memory", ["--threads", 2], { under });
  const held = await Promise.all(times(130, () => server.socket(CREATE)));
  await until(() => held.every((socket) => socket.received.includes(" 201 ")));
  assert.ok(held.every((socket) => !socket.received.includes("Connection: close")));
  const crowd = await Promise.all(times(270, () => server.socket()));
  const waiting = await server.socket(CREATE);
  const cpuBefore = cpuSeconds(server.process.pid);
  await sleep(1000);
  assert.ok(cpuSeconds(server.process.pid) - cpuBefore < 0.5, "it spins");
  assert.equal(waiting.received, "");
  assert.match(server.process.err, /at the limit of 132 connections/);
  for (const socket of crowd) socket.destroy();
  await until(() => waiting.received.includes(" 201 "));
  await server.stop();
});

for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) {
  test(`${signal} stops accepting, answers what is in flight, and exits 0`, async () => {
    const server = await startServer("memory", [], slowStore(500));
    const [idle, stalled, waiting, midHeader, midBody] = await Promise.all(
      [0, -3, undefined, 30, -3].map((end) => server.socket(CREATE.slice(0, end))),
    );
    const stopped = server.stop(signal);
    await until(() => idle.closed);
    assert.equal((await new Client(server.port).get("/healthz")).status, 0);
    midHeader.write(CREATE.slice(30));
    midBody.write(CREATE.slice(-3));
    await stopped;
    for (const socket of [waiting, midHeader, midBody]) {
      assert.match(socket.received, /^HTTP\/1.1 201 .*Connection: close/s);
    }
    assert.equal(stalled.received, "");
  });
}
