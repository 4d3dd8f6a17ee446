// A person with only curl reaches all of the game by doing what each reply says, wherever the server stands.
// Needs: curl caddy nginx haproxy openssl
// Release build only.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import test from "node:test";
import {
  BEHIND_PROXY,
  startCaddy,
  startCaddyWithApp,
  startHaproxy,
  startHaproxyWithTlsAndPrefix,
  startNginx,
} from "../support/proxies.js";
import { Client, startServer } from "../support/server.js";
import { runInShell, scratch, until } from "../support/tools.js";

const server = await startServer("memory", ["--metrics"], BEHIND_PROXY);

/**
 * Returns a function that runs a line in a shell. There, ports 80 and 443 of localhost lead to the
 * proxy, and each request has headers that the proxy must replace or drop.
 */
function terminalAt({ plainPort, port, certificate }) {
  const home = scratch();
  const settings = [
    'header = "X-Forwarded-Prefix: /forged"',
    'header = "X-Forwarded-Proto: gopher"',
  ];
  if (plainPort) settings.push(`connect-to = "localhost:80:127.0.0.1:${plainPort}"`);
  if (certificate) {
    settings.push(`connect-to = "localhost:443:127.0.0.1:${port}"`, `cacert = "${certificate}"`);
  }
  writeFileSync(`${home}/.curlrc`, settings.join("\n"));
  return (line) => runInShell("sh", `export CURL_HOME=${home}; ${line}`);
}

function lineOf(reply, pattern) {
  const line = reply.split("\n").find((each) => pattern.test(each));
  assert.ok(line, `no line matches ${pattern} in:\n${reply}`);
  return line;
}

/** Goes to each address that a redirect gives in its one line of text. */
async function findWelcome(paste, typed) {
  let reply = await paste(`curl ${typed}`);
  for (let redirects = 0; redirects < 2; redirects++) {
    const [, address] = reply.match(/^Use this address: (\S+)\n$/) ?? [];
    if (address) reply = await paste(`curl ${address}`);
  }
  return reply;
}

/** Returns every reply that the watcher got. */
async function watchToTheEnd(paste, firstLine) {
  const replies = [await paste(firstLine)];
  while (!replies.at(-1).startsWith("Final result")) {
    replies.push(await paste(lineOf(replies.at(-1), / -G -d after=\d+$/)));
  }
  return replies;
}

/** Tries the upper side of each tile first, and returns the last reply. */
async function win(paste, firstReply) {
  const lowerTiles = new Set();
  let reply = firstReply;
  while (!reply.startsWith("Final result")) {
    const [, tile] = reply.match(/^Tile (\d+) of 10, attempt \d+$/m);
    if (reply.includes("command=R")) {
      assert.ok(!lowerTiles.has(tile), `both sides of tile ${tile} broke`);
      lowerTiles.add(tile);
      reply = await paste(lineOf(reply, /command=R$/));
    } else {
      reply = await paste(lineOf(reply, lowerTiles.has(tile) ? /move=D$/ : /move=U$/));
    }
  }
  return reply;
}

async function assertAllIsReached(proxy, typed, address) {
  const paste = terminalAt(proxy);
  const welcome = await findWelcome(paste, typed);
  const opening = await paste(lineOf(welcome, /seed=\d{4}-\d\d-\d\d$/));
  const watching = watchToTheEnd(paste, lineOf(opening, /^curl .*\/watch\/\S+$/));
  await until(async () => (await server.metric("bridge_watchers_waiting")) === 1, "the watcher");

  const afterMove = await paste(lineOf(opening, /move=U$/));
  const onComingBack = await paste(lineOf(opening, /^curl .*\/games\/\w+$/));
  assert.ok(onComingBack.endsWith(afterMove), onComingBack);

  const ending = await win(paste, onComingBack);
  assert.match(ending, /^Outcome: success$/m);
  const commitment = lineOf(opening, /^[0-9a-f]{64}$/);
  assert.equal(await paste(lineOf(ending, /^printf /)), `${commitment}  -\n`);

  const watched = await watching;
  const [result] = watched.at(-1).match(/.*^Total attempts: \d+$/ms);
  assert.ok(ending.startsWith(result), result);
  assert.match(await paste(lineOf(ending, /^curl /)), /^Tile 1 of 5, attempt 1$/m);
  const printed = [welcome, opening, onComingBack, ending, ...watched].join("");
  for (const url of printed.match(/\w+:\/\/\S+/g)) assert.ok(url.startsWith(`${address}/`), url);
}

for (const [way, prefix, start] of [
  ["Caddy", "", () => startCaddy(server)],
  ["Caddy", "/bridge", () => startCaddyWithApp(server, scratch())],
  ["nginx", "", () => startNginx(server)],
  ["nginx", "/bridge", () => startNginx(server, "/bridge")],
]) {
  test(`"curl localhost${prefix}" leads to all of the game through ${way}, over TLS`, async () => {
    await assertAllIsReached(await start(), `localhost${prefix}`, `https://localhost${prefix}`);
  });
}

test("the bare name leads to all of the game through HAProxy as Compose runs it", async () => {
  const { port } = await startHaproxy([server, server]);
  await assertAllIsReached({ plainPort: port }, "localhost", "http://localhost");
});

test("the lines keep to https where TLS ends in front of HAProxy", async () => {
  const caddy = await startCaddy(await startHaproxy([server, server]));
  await assertAllIsReached(caddy, "localhost", "https://localhost");
});

test("/bridge leads to all of the game through HAProxy's own TLS and prefix", async () => {
  const haproxy = await startHaproxyWithTlsAndPrefix(server);
  await assertAllIsReached(haproxy, "https://localhost/bridge", "https://localhost/bridge");
});

for (const [way, start] of [
  ["Caddy", () => startCaddy(server)],
  ["nginx", () => startNginx(server)],
]) {
  test(`${way}'s plain port redirects any request, and its line stays text`, async () => {
    const plain = new Client((await start()).plainPort);
    for (const [method, path] of [
      ["GET", "/index.html?seed=monday"],
      ["POST", "/games"],
    ]) {
      const reply = await plain.send(method, path);
      assert.equal(reply.status, 308);
      assert.equal(reply.headers.location, `https://127.0.0.1${path}`);
      assert.match(reply.headers["content-type"], /^text\/plain/);
      assert.equal(reply.text, `Use this address: https://127.0.0.1${path}\n`);
    }
  });
}

for (const [way, start] of [
  ["Caddy", () => startCaddyWithApp(server, scratch())],
  ["nginx", () => startNginx(server, "/bridge")],
  ["HAProxy", () => startHaproxyWithTlsAndPrefix(server)],
]) {
  test(`${way} takes a browser from /bridge to the one page, at /bridge/`, async () => {
    const { curl, port } = await start();
    const browser = ["--location", "-H", "Accept: text/html", "-o", "/dev/null"];
    const landed = curl("/bridge", ...browser, "--write-out", "%{http_code} %{url_effective}");
    assert.equal(landed, `200 https://localhost:${port}/bridge/`);
  });
}
