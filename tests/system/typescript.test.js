// The manual's front-end example, as it is written, on types generated from the served description.
// Needs: node_modules
// Release build only.
import assert from "node:assert/strict";
import { symlinkSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import test from "node:test";
import { startServer } from "../support/server.js";
import { codeBlocks, output, scratch } from "../support/tools.js";

const TYPES = `import type { components } from "./bridge.js";
type Same<A, B> = [A, B] extends [B, A] ? true : false;
type Schemas = components["schemas"];
export const union: Same<Schemas["Game"]["status"], "playing" | "fell" | "won" | "quit"> = true;
export const named: Same<Schemas["Status" | "Side" | "Command"], Schemas["Game"]["status"] | "U" | "D" | "R" | "Q"> = true;
export const open: Same<Schemas["Problem"]["code"], string> = true;`;

// Redirects the example's port, loses every third reply, and has a proxy refuse every fourth request.
const runner = (port) => `const real = fetch;
let count = 0;
let sent = 0;
globalThis.fetch = async (request) => {
  const init = { method: request.method, headers: request.headers, body: await request.text() };
  if (++sent % 4 === 1) return new Response("<h1>Too Many Requests</h1>", { status: 429 });
  const reply = await real(request.url.replace("localhost:8080", "127.0.0.1:${port}"), init);
  if (++count % 3 === 2) throw new TypeError("the reply was lost");
  return reply;
};
await import("./play.js");`;

test("it compiles under strict and crosses a bridge, though replies are lost", async () => {
  const server = await startServer("memory");
  const cwd = scratch();
  const tool = (name, ...args) => output(resolve("node_modules/.bin", name), args, { cwd });
  symlinkSync(resolve("node_modules"), `${cwd}/node_modules`);
  writeFileSync(`${cwd}/package.json`, '{"type": "module"}');
  writeFileSync(`${cwd}/play.ts`, codeBlocks("docs/front-ends.md", "ts")[0]);
  writeFileSync(`${cwd}/types.ts`, TYPES);
  writeFileSync(`${cwd}/run.js`, runner(server.port));
  tool("openapi-typescript", `${server.url}/openapi.yaml`, "-o", "bridge.d.ts");
  tool("tsc", "--strict", "--module", "nodenext", "--target", "es2022", "play.ts", "types.ts");
  assert.match(output("node", ["run.js"], { cwd }), /^won in [1-4] attempts?\n\[.*\]\n\[.*\]$/);
  assert.equal(await server.metric("bridge_games_won_total"), 1);
  await server.stop();
});
