// The real executable, and a client for it. Replies are noted in $REPLY_LOG, as in http.h.
import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { connect } from "node:net";
import { resolve } from "node:path";
import { launch, until } from "./tools.js";

export const BUILD = resolve(process.env.BUILD ?? "build");
export const GAME = `${BUILD}/bridge-game`;

const environment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(BRIDGE_|PORT$|DATABASE_URL$)/.test(name)),
);

function note(method, path, { status, headers, text }) {
  if (!process.env.REPLY_LOG) return;
  const head = Object.entries(headers).map(([name, value]) => `\r\n${name}: ${value}`);
  const entry = JSON.stringify({ method, path, status, head: head.join(""), body: text });
  appendFileSync(`${process.env.REPLY_LOG}/${process.pid}.jsonl`, `${entry}\n`);
}

export class Client {
  agent = new Agent({ keepAlive: true });

  constructor(port) {
    this.port = port;
    this.url = `http://127.0.0.1:${port}`;
  }

  /** The status is 0 if no whole reply came. */
  async send(method, path, body, headers) {
    const sent = request(this.url + path, { method, headers, agent: this.agent });
    sent.on("error", () => {}).setTimeout(20000, () => sent.destroy());
    try {
      const [response] = await once(sent.end(body && JSON.stringify(body)), "response");
      const text = Buffer.concat(await response.toArray()).toString();
      const reply = { status: response.statusCode, headers: response.headers, text };
      // Any other is a proxy's own.
      if (reply.headers["x-content-type-options"]) note(method, path, reply);
      return { ...reply, json: text.startsWith("{") ? JSON.parse(text) : undefined };
    } catch {
      return { status: 0 };
    }
  }

  get(path) {
    return this.send("GET", path);
  }

  read({ id }) {
    return this.get(`/games/${id}`);
  }

  async #create(body) {
    const reply = await this.send("POST", "/games", body);
    assert.equal(reply.status, 201, reply.text);
    return reply.json;
  }

  create(bridge = "UUU") {
    return this.#create({ bridge });
  }

  createSeeded(seed, size = 10) {
    return this.#create({ size, seed });
  }

  /** The way across a seeded bridge, from a game that is played only to be revealed. */
  async wayOf(seed, size) {
    let game = await this.createSeeded(seed, size);
    while (!game.reveal) game = await this.play(game, game.status === "fell" ? "Q" : "U");
    return game.reveal.bridge;
  }

  async watchPath({ id }) {
    return `/watch/${(await this.send("POST", `/games/${id}/watch`)).json.token}`;
  }

  act({ id, version }, action) {
    return "UD".includes(action)
      ? this.send("POST", `/games/${id}/moves`, { move: action, version })
      : this.send("POST", `/games/${id}/retry`, { command: action, version });
  }

  async play(start, actions) {
    let game = start;
    for (const action of actions) {
      const reply = await this.act(game, action);
      assert.equal(reply.status, 200, reply.text);
      game = reply.json;
    }
    return game;
  }

  async metric(name) {
    const line = (await this.get("/metrics")).text
      .split("\n")
      .find((l) => l.startsWith(`${name} `));
    return Number(line?.split(" ")[1]);
  }

  untilStatus(path, status) {
    return until(async () => (await this.get(path)).status === status, `${path} to be ${status}`);
  }

  /** A plain socket, whose `received` gathers what arrives. */
  async socket(data = "") {
    const socket = Object.assign(connect(this.port, "127.0.0.1"), { received: "" });
    socket
      .on("error", () => {})
      .on("data", (bytes) => {
        socket.received += bytes;
      });
    await once(socket, "connect");
    await new Promise((written) => socket.unref().write(data, written));
    return socket;
  }
}

export function writtenPost(path, body) {
  const json = JSON.stringify(body);
  return `POST ${path} HTTP/1.1\r\nHost: test\r\nContent-Length: ${json.length}\r\n\r\n${json}`;
}

/** Starts the executable without waiting for it. `under` is a command to run it with. */
export function launchGame(args, { under = [], game = GAME, env, ...options } = {}) {
  return launch([...under, game, ...args], { env: { ...environment, ...env }, ...options });
}

export function launchServer(store, flags = [], options = {}) {
  const usual = ["--port", "0", "--allow-preset", "--create-rate", "0", "--store", store];
  // The benchmark runs earlier releases too, and they would refuse the flag --metrics.
  const env = { BRIDGE_METRICS: "1", ...options.env };
  return launchGame(["serve", ...usual, ...flags.map(String)], { ...options, env });
}

/** Waits for the ready line. `stop` checks for status 0, which a sanitizer's report changes. */
export async function whenReady(process) {
  const ready = () => process.err.match(/serving http:\S+:(\d+) .*\n/);
  await until(() => ready() || process.status !== undefined, "the ready line", 300);
  assert.ok(ready(), process.err);
  const stop = async (signal = "SIGTERM") =>
    assert.equal(await process.kill(signal), 0, process.err);
  return Object.assign(new Client(Number(ready()[1])), { process, stop });
}

export const startServer = (...args) => whenReady(launchServer(...args));

/** Expects the server not to start, and returns its one line. */
export async function refusal(...args) {
  const process = launchServer(...args);
  assert.equal(await process.wait(), 1, process.err);
  assert.match(process.err, /^\[ERROR\] .*\n$/);
  return process.err;
}
