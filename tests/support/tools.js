// Small helpers for the system tests and the benchmark.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export { sleep };

const cleanups = [];
process.on("exit", () => {
  for (const cleanup of cleanups.reverse()) cleanup();
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

export const atExit = (cleanup) => cleanups.push(cleanup);

export function scratch() {
  const directory = mkdtempSync(join(tmpdir(), "bridge-test-"));
  atExit(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export const output = (program, args, options) =>
  execFileSync(program, args, { encoding: "utf8", stdio: "pipe", ...options }).trim();

/** Starts a program that dies with this one, and that a failed test does not wait for. */
export function launch([program, ...args], options) {
  const child = spawn(program, args, options);
  const started = { child, pid: child.pid, out: "", err: "", status: undefined };
  for (const [name, stream] of Object.entries({ out: child.stdout, err: child.stderr })) {
    stream?.setEncoding("utf8").on("data", (text) => {
      started[name] += text;
    });
    stream?.unref();
  }
  child.unref();
  child.on("close", (code, signal) => {
    started.status = code ?? signal;
  });
  started.wait = async (seconds = 30) => {
    await until(() => started.status !== undefined, `${program} to end`, seconds);
    return started.status;
  };
  started.kill = (signal) => {
    child.kill(signal);
    return started.wait();
  };
  atExit(() => child.kill("SIGKILL"));
  return started;
}

/** Waits for a truthy result. The limit is only there to end a test that has hung. */
export async function until(check, what = `${check}`, seconds = 30) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(5)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`gave up waiting for ${what}`);
}

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Returns a function that gives numbers below its bound, the same ones for the same seed. */
export function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const childrenOf = (pid) =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number);

const statOf = (pid) => readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");

/** Returns once SIGSTOP has taken effect. */
export async function freeze(pid) {
  process.kill(pid, "SIGSTOP");
  await until(() => statOf(pid)[0] === "T", `process ${pid} to stop`);
}

export function cpuSeconds(pid) {
  const fields = statOf(pid);
  const user = Number(fields[11]) / 100;
  const system = Number(fields[12]) / 100;
  return { user, system, total: user + system };
}

/** The fenced blocks of one language in a Markdown file. */
export function codeBlocks(file, language) {
  const blocks = readFileSync(file, "utf8").matchAll(/^```(\w*)\n(.*?)^```$/gms);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}

/** A server of the test's own. Returns its address. */
export async function listen(t, handler) {
  const other = createHttpServer(handler).listen(0, "127.0.0.1").unref();
  await once(other, "listening");
  t.after(() => {
    other.close();
    other.closeAllConnections();
  });
  return `http://127.0.0.1:${other.address().port}`;
}

/** Runs a line that must succeed, while this process goes on serving. Returns its output. */
export async function runInShell(shell, line) {
  const started = launch([shell, "-c", line], { env: { ...process.env, no_proxy: "*" } });
  assert.equal(await started.wait(), 0, started.err);
  return started.out;
}
