// Three servers behind HAProxy, with clients racing on shared games while things break.
// Needs: pg_ctl pgbouncer haproxy
// Slow.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { Cluster, startPgbouncer, urlOf } from "../support/postgres.js";
import { Client, startServer } from "../support/server.js";
import { freePort, launch, scratch, seeded, sleep, times, until } from "../support/tools.js";

async function startHaproxy(servers) {
  const port = await freePort();
  const file = `${scratch()}/haproxy.cfg`;
  const backends = servers.map((s) => `server s${s.port} 127.0.0.1:${s.port} check inter 200\n`);
  writeFileSync(
    file,
    `global\nmaxconn 200\nlisten games\nbind 127.0.0.1:${port}\nmode http\nbalance roundrobin
    timeout connect 1s\ntimeout client 30s\ntimeout server 30s\nretries 0\n${backends.join("")}`,
  );
  const haproxy = launch(["haproxy", "-f", file]);
  const client = new Client(port);
  await client.untilStatus("/readyz", 200);
  return Object.assign(client, { stop: () => haproxy.kill("SIGTERM") });
}

class Race {
  random = seeded(6);
  acknowledged = new Map(); // for each game's id, the distinct changes that got a 200
  changes = 0;
  resends = 0;
  over = false;

  constructor(proxy) {
    this.proxy = proxy;
  }

  // The one rule for clients.
  untilAnswered(send) {
    return until(async () => {
      const reply = await send();
      if (reply.status > 0 && reply.status < 500) return reply;
      this.resends++;
      await sleep(50);
    }, "an answer");
  }

  // Four clients send an action at the same version. All are answered before the next turn, so
  // that each change that lands is acknowledged to someone.
  async turn(game) {
    const choices = game.status === "fell" ? "RRRRRQ" : "UUUD";
    const actions = times(4, () => choices[this.random(choices.length)]);
    const replies = await Promise.all(
      actions.map((action) => this.untilAnswered(() => this.proxy.act(game, action))),
    );
    const next = replies.find(({ status }) => status === 200).json;
    for (const [index, { status, json }] of replies.entries()) {
      assert.deepEqual(status === 409 ? json.game : json, next);
      if (status === 200) this.acknowledged.get(game.id).add(`${game.version}${actions[index]}`);
    }
    this.changes++;
    return next;
  }

  async table() {
    while (!this.over) {
      const create = () => this.proxy.send("POST", "/games", { bridge: "UUUUUUUU" });
      let game = (await this.untilAnswered(create)).json;
      this.acknowledged.set(game.id, new Set());
      while (!game.reveal && !this.over) game = await this.turn(game);
    }
  }

  async disturb(disturbances) {
    for (const disturbance of [...disturbances, () => {}]) {
      const goal = this.changes + 300;
      await until(() => this.changes > goal, "more play");
      await disturbance();
    }
  }
}

async function assertNoneLostOrDoubled(t, url, breakDatabase) {
  const servers = await Promise.all(times(3, () => startServer(url)));
  const race = new Race(await startHaproxy(servers));
  const killServer = () => servers.pop().process.kill("SIGKILL");
  await Promise.all([
    race.disturb([killServer, breakDatabase]).finally(() => {
      race.over = true;
    }),
    ...times(8, () => race.table()),
  ]);
  for (const [id, changes] of race.acknowledged) {
    const { json } = await race.untilAnswered(() => race.proxy.read({ id }));
    assert.equal(json.version, changes.size);
  }
  assert.ok(race.resends > 0);
  t.diagnostic(`${race.changes} changes, ${race.acknowledged.size} games, ${race.resends} resends`);
  await Promise.all([race.proxy, ...servers].map((part) => part.stop()));
}

function crashAndRestart(cluster) {
  cluster.stop("immediate");
  cluster.start();
}

test("through a database restart", async (t) => {
  const cluster = await Cluster.create();
  await assertNoneLostOrDoubled(t, cluster.url, () => crashAndRestart(cluster));
});

test("through PgBouncer in transaction mode", async (t) => {
  const cluster = await Cluster.create();
  await assertNoneLostOrDoubled(t, await startPgbouncer(cluster), () => crashAndRestart(cluster));
});

test("through the promotion of a synchronous standby", async (t) => {
  const [primary, standby] = await Cluster.createPair();
  await assertNoneLostOrDoubled(t, urlOf(standby.port, primary.port), () => {
    primary.stop("immediate");
    standby.promote();
  });
});
