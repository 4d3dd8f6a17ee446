// Clients that vanish, the connection limit, and stopping.
// Needs: prlimit
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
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

test("it raises its descriptor limit, and keeps within it", async () => {
  const under = ["prlimit", "--nofile=40:200"];
  const server = await startServer("memory", ["--threads", 2], { under });
  const held = await Promise.all(times(130, () => server.socket(CREATE)));
  await until(() => held.every((socket) => socket.received.includes(" 201 ")));
  assert.ok(held.every((socket) => !socket.received.includes("Connection: close")));
  await Promise.all(times(270, () => server.socket()));
  await server.create();
  assert.match(server.process.err, /at the limit of 132 connections/);
  await server.stop();
});

test("with no idle connection it rests, and replies make room by closing", async () => {
  const server = await startServer("memory", ["--max-connections", 2], slowStore(1500));
  const cpuBefore = cpuSeconds(server.process.pid).total;
  const sockets = await Promise.all(times(3, () => server.socket(CREATE)));
  await until(() => sockets.every((socket) => socket.received.includes(" 201 ")));
  assert.ok(cpuSeconds(server.process.pid).total - cpuBefore < 1, "it spins");
  assert.ok(sockets.some((socket) => socket.received.includes("Connection: close")));
  await server.stop();
});

test("a client that shuts down its sending side is answered after a long wait too", async () => {
  const server = await startServer("memory", [], slowStore(300));
  const socket = (await server.socket(CREATE)).end();
  await until(() => socket.closed);
  assert.match(socket.received, /^HTTP\/1.1 201 /);
  await server.stop();
});

test("a client that pipelines and never reads pins little of the kernel's memory", async () => {
  const server = await startServer("memory");
  const socket = (await server.socket()).pause();
  socket.write("GET /openapi.yaml HTTP/1.1\r\nHost: test\r\n\r\n".repeat(100000));
  const port = server.port.toString(16).toUpperCase().padStart(4, "0");
  const queued = () => {
    const row = RegExp(`: \\w+:${port} \\S+ 01 (\\w+):(\\w+)`).exec(
      readFileSync("/proc/net/tcp", "utf8"),
    );
    return Number.parseInt(row[1], 16) + Number.parseInt(row[2], 16);
  };
  await until(() => queued() > 64 * 1024);
  await sleep(500);
  assert.ok(queued() <= 256 * 1024, `${queued()} bytes`);
  socket.destroy();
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
    assert.match(server.process.err, RegExp(`^.*\nbridge-game: stopping on ${signal}\n$`));
  });
}
