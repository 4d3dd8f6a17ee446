// The shipped proxies under the load that the server is built for. The clients are addresses of loopback.
// Needs: curl nginx openssl haproxy
// Slow.
// Release build only.
import assert from "node:assert/strict";
import { once } from "node:events";
import { renameSync } from "node:fs";
import { connect as connectHttp2 } from "node:http2";
import { connect } from "node:net";
import test from "node:test";
import { connect as connectTls, createSecureContext } from "node:tls";
import { BEHIND_PROXY, startHaproxy, startNginx } from "../support/proxies.js";
import { launchGame, whenReady, writtenPost } from "../support/server.js";
import { scratch, times, until } from "../support/tools.js";

const MOST_WATCHERS = 8192;
const CREATE = writtenPost("/games", { size: 3 });
const PROXYS_REFUSAL = /429 Too Many Requests<\/h1>/;

/** Each starts a proxy, and returns its process and a way to connect to it from an address. */
const proxies = {
  async nginx(server) {
    const { port, ca, process } = await startNginx(server);
    const secureContext = createSecureContext({ ca });
    const options = { port, host: "127.0.0.1", secureContext, servername: "localhost" };
    return { process, open: (localAddress) => connectTls({ ...options, localAddress }) };
  },
  // One server stands for both, so that 20,000 descriptors are enough.
  async HAProxy(server) {
    const { port, process } = await startHaproxy([server, server]);
    return { process, open: (localAddress) => connect({ port, host: "127.0.0.1", localAddress }) };
  },
};

function startBehindProxy(store) {
  const args = ["serve", "--port", "0", "--metrics", "--store", store];
  return whenReady(launchGame(args, BEHIND_PROXY));
}

async function setUp(t, name) {
  const server = await startBehindProxy("memory");
  const path = await server.watchPath((await server.send("POST", "/games", { size: 3 })).json);
  const proxy = await proxies[name](server);
  const sockets = [];
  t.after(async () => {
    await proxy.process.kill("SIGKILL");
    for (const socket of sockets) socket.destroy();
    await server.stop();
  });

  /** Sends a request from that address, on a connection of its own. */
  async function send(address, request) {
    const socket = Object.assign(proxy.open(address), { received: "" });
    sockets.push(socket);
    socket.on("error", () => {});
    socket.on("data", (bytes) => {
      socket.received += bytes;
    });
    await new Promise((sent) => socket.write(request, sent));
    return socket;
  }

  /** Each watcher asks again when its wait ends, as a real one does. */
  async function addWatchers(address, count) {
    const request = `GET ${path}?after=0 HTTP/1.1\r\nHost: test\r\n\r\n`;
    for (let left = count; left > 0; left -= 250) {
      for (const socket of await Promise.all(
        times(Math.min(left, 250), () => send(address, request)),
      )) {
        socket.on("data", (bytes) => `${bytes}`.endsWith("}\n") && socket.write(request));
      }
    }
  }

  /** The status is 0 if the connection is closed instead. */
  async function statusOf(address, request) {
    const socket = await send(address, request);
    await until(() => socket.received || socket.closed, "an answer", 20);
    socket.destroy();
    return Number(socket.received.split(" ")[1] ?? 0);
  }

  function untilWaiting(count) {
    const areWaiting = async () => (await server.metric("bridge_watchers_waiting")) >= count;
    return until(areWaiting, `${count} watchers`, 60);
  }

  return { server, sockets, send, addWatchers, statusOf, untilWaiting };
}

for (const name of Object.keys(proxies)) {
  test(`through ${name}, a player is served beside as many watchers as the server allows`, async (t) => {
    const { addWatchers, statusOf, untilWaiting } = await setUp(t, name);
    for (const school of [1, 2, 3, 4]) await addWatchers(`127.0.1.${school}`, MOST_WATCHERS / 4);
    await untilWaiting(MOST_WATCHERS);
    for (let players = 20; players > 0; players--)
      assert.equal(await statusOf("127.0.1.1", CREATE), 201);
  });

  test(`through ${name}, watchers that hang up give up their places`, async (t) => {
    const { server, sockets, addWatchers, untilWaiting } = await setUp(t, name);
    await addWatchers("127.0.1.1", 20);
    await untilWaiting(20);
    for (const socket of sockets) socket.destroy();
    const noneWaits = async () => (await server.metric("bridge_watchers_waiting")) === 0;
    await until(noneWaits, "the places to be free before their waits end", 10);
  });

  test(`${name} admits a school's connections, and no more than 4,000 of one address`, async (t) => {
    const { addWatchers, statusOf, untilWaiting } = await setUp(t, name);
    const cookie = `GET /healthz HTTP/1.1\r\nHost: test\r\nCookie: a=${"b".repeat(7000)}\r\n\r\n`;
    await addWatchers("127.0.1.1", 3000);
    await untilWaiting(3000);
    assert.equal(await statusOf("127.0.1.1", cookie), 200);
    await addWatchers("127.0.1.1", 1100);
    await until(async () => [0, 429].includes(await statusOf("127.0.1.1", CREATE)));
    assert.equal(await statusOf("127.0.1.2", CREATE), 201);
  });

  test(`${name} admits a school's new games, and stops a flood from one address`, async (t) => {
    const { send, statusOf } = await setUp(t, name);
    const createMany = async (each) => {
      const sockets = await Promise.all(times(100, () => send("127.0.1.1", "")));
      await Promise.all(
        sockets.map(async (socket) => {
          for (let left = each; left > 0 && socket.writable; left--) {
            socket.write(CREATE);
            await Promise.race([once(socket, "data"), once(socket, "close")]).catch(() => {});
            socket.removeAllListeners("close");
          }
        }),
      );
      return sockets.map(({ received }) => received).join("");
    };
    assert.equal((await createMany(45)).match(/HTTP\/1.1 201/g).length, 4500);
    const pastOurLimit = await createMany(10);
    assert.match(pastOurLimit, /rate_limited/);
    assert.doesNotMatch(pastOurLimit, PROXYS_REFUSAL);
    assert.match(await createMany(90), PROXYS_REFUSAL);
    assert.equal(await statusOf("127.0.1.1", "GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n"), 200);
    assert.equal(await statusOf("127.0.1.2", CREATE), 201);
  });
}

/** Starts nginx, and returns a function that opens an HTTP/2 connection to it from an address. */
async function setUpHttp2(t, server) {
  const { port, ca, process } = await startNginx(server);
  t.after(() => process.kill("SIGKILL"));
  return (localAddress) => {
    const options = { ca, localAddress, servername: "localhost" };
    const session = connectHttp2(`https://127.0.0.1:${port}`, options).on("error", () => {});
    t.after(() => session.destroy());
    return session;
  };
}

/** Returns the reply's status, and whether it is nginx's own. */
async function createOverHttp2(session) {
  const stream = session.request({ ":method": "POST", ":path": "/games" });
  const [headers] = await once(stream.end('{"size": 3}').resume(), "response");
  const isProxys = headers["content-type"] === "text/html";
  return `${headers[":status"]}${isProxys ? " from nginx" : ""}`;
}

test("over HTTP/2, nginx counts each request of an address as one of its 4,000 connections", async (t) => {
  const server = await startBehindProxy("memory");
  const path = await server.watchPath((await server.send("POST", "/games", { size: 3 })).json);
  const open = await setUpHttp2(t, server);
  for (const session of times(41, () => open("127.0.1.1"))) {
    times(100, () => session.request({ ":path": `${path}?after=0` }).on("error", () => {}));
  }
  await until(async () => (await server.metric("bridge_watchers_waiting")) >= 4000);
  assert.equal(await createOverHttp2(open("127.0.1.1")), "429 from nginx");
  assert.equal(await createOverHttp2(open("127.0.1.2")), "201");
  assert.equal(await server.metric("bridge_watchers_waiting"), 4000);
});

test("over HTTP/2, nginx stops a flood of new games from one address", async (t) => {
  const open = await setUpHttp2(t, await startBehindProxy("memory"));
  const replies = [];
  async function createMany(session) {
    for (let left = 150; left > 0; left--) replies.push(await createOverHttp2(session));
  }
  await Promise.all(times(100, () => createMany(open("127.0.1.1"))));
  assert.equal(replies.filter((reply) => reply === "201").length, 5000);
  assert.deepEqual([...new Set(replies)].sort(), ["201", "429", "429 from nginx"]);
  assert.equal(await createOverHttp2(open("127.0.1.2")), "201");
});

/** Asks for that many games on 100 connections, and returns how many replies of each kind came. */
async function askForGames(proxy, count) {
  const replies = {};
  async function askInTurn() {
    for (let asked = 0; asked < count / 100; asked++) {
      const { status, json } = await proxy.send("POST", "/games", { size: 3 });
      const kind = json?.code ?? status;
      replies[kind] = (replies[kind] ?? 0) + 1;
    }
  }
  await Promise.all(times(100, askInTurn));
  return replies;
}

test("with two servers, a player meets their 429 before HAProxy's", async () => {
  const servers = [await startBehindProxy("memory"), await startBehindProxy("memory")];
  const proxy = await startHaproxy(servers);
  assert.deepEqual(await askForGames(proxy, 11000), { 201: 10000, rate_limited: 1000 });
});

test("HAProxy lets an address straight back in after an outage through which it kept asking", async () => {
  const file = `${scratch()}/games.db`;
  const server = await startBehindProxy(file);
  const proxy = await startHaproxy([server, server]);
  renameSync(file, `${file}.away`);
  await server.untilStatus("/readyz", 503);
  assert.deepEqual(await askForGames(proxy, 13000), { store_unavailable: 13000 });
  renameSync(`${file}.away`, file);
  await server.untilStatus("/readyz", 200);
  assert.deepEqual(await askForGames(proxy, 500), { 201: 500 });
});
