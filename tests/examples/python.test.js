// Needs: python3
// Slow.
// Release build only.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { copyExample, readmeCommands, runLine } from "../support/examples.js";
import { startServer } from "../support/server.js";
import { startSpoiler } from "../support/spoiler.js";
import { freePort, listen } from "../support/tools.js";

const runBot = (words, status) => runLine("examples/python", `python3 bot.py ${words}`, status);

describe("the bot", { concurrency: true }, () => {
  test("plays by its README's line, and prints each game's attempts and their mean", async () => {
    const server = await startServer("memory");
    const cwd = copyExample("python", `127.0.0.1:${server.port}`);
    const { out, err } = await runLine(cwd, readmeCommands(cwd)[0]);
    const attempts = [...out.matchAll(/at attempt (\d+)/g)].map((match) => Number(match[1]));
    const mean = attempts.reduce((sum, each) => sum + each) / 20;
    assert.ok(out.endsWith(`on average: ${mean.toFixed(2)}\n`), out);
    assert.equal(await server.metric("bridge_games_won_total"), 20);
    assert.equal(err, "");
  });

  test("wins, and doubles no move, though half of its replies are spoiled", async () => {
    const server = await startServer("memory");
    const proxy = await startSpoiler(server);
    const { out, err } = await runBot(`1 --size 8 --server http://${proxy.address}/`);
    const falls = proxy.revealed().replaceAll("U", "").length;
    assert.match(out, RegExp(`^Game 1: won at attempt ${falls + 1}\n`));
    assert.match(err, /Trying again in 0.25 s: timed out/);
    assert.deepEqual(proxy.harmsLeft(), []);
  });

  test("waits as a 429 tells it to, and stops at a refusal", async (t) => {
    const askedAt = [];
    const url = await listen(t, (_, outgoing) => {
      askedAt.push(performance.now());
      if (askedAt.length === 1) outgoing.writeHead(429, { "Retry-After": "2" });
      else outgoing.writeHead(400);
      outgoing.end(JSON.stringify({ detail: `[ERROR] Reply ${askedAt.length}.` }));
    });
    const { err } = await runBot(`1 --server ${url}`, 1);
    assert.equal(err, "Trying again in 2 s: [ERROR] Reply 1.\n[ERROR] Reply 2.\n");
    assert.ok(askedAt[1] - askedAt[0] >= 2000);
  });

  test("stops at any redirect, says where it leads, and goes by a name of its own", async (t) => {
    for (const status of [301, 302, 303, 307, 308]) {
      const agents = [];
      const url = await listen(t, (incoming, outgoing) => {
        agents.push(incoming.headers["user-agent"]);
        outgoing.writeHead(status, { Location: "/bridge/games" }).end();
      });
      const { err } = await runBot(`1 --server ${url}`, 1);
      assert.ok(err.startsWith(`A ${status} leads to '${url}/bridge/games'.`), err);
      assert.deepEqual(agents, ["bridge-game-bot"]);
    }
  });

  test("names http_proxy when a failure comes through it, and not its password", async (t) => {
    const refusing = await listen(t, (_, outgoing) => outgoing.writeHead(403).end());
    const absent = `http://127.0.0.1:${await freePort()}`;
    async function assertNamed(proxy) {
      const variables = `no_proxy= NO_PROXY= http_proxy=${proxy.replace("//", "//me:s3cret@")}`;
      const { err } = await runLine("examples/python", `${variables} python3 bot.py 1`, 1);
      assert.match(err, /Gave up .* http_proxy \(no_proxy=localhost avoids it\)\n$/);
      assert.doesNotMatch(err, /s3cret/);
    }
    await Promise.all([assertNamed(refusing), assertNamed(absent)]);
  });

  test("says why it tries again, and gives up, with no server", async () => {
    const { err } = await runBot(`1 --server http://127.0.0.1:${await freePort()}`, 1);
    assert.match(err, /^(Trying again .*Connection refused.*\n){7}Gave up on http/);
    assert.doesNotMatch(err, /proxy/);
  });
});
