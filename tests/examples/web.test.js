// The manual's front-end example, as it is written, on types generated from the served description.
// Needs: node_modules
// Release build only.
import assert from "node:assert/strict";
import { symlinkSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import test from "node:test";
import { startServer } from "../support/server.js";
import { startSpoiler } from "../support/spoiler.js";
import { codeBlocks, launch, output, scratch } from "../support/tools.js";

const TYPES = `import type { components, operations } from "./bridge.js";
type Same<A, B> = [A, B] extends [B, A] ? true : false;
type Schemas = components["schemas"];
export const union: Same<Schemas["Game"]["status"], "playing" | "fell" | "won" | "quit"> = true;
export const named: Same<Schemas["Status" | "Side" | "Command"], Schemas["Game"]["status"] | "U" | "D" | "R" | "Q"> = true;
export const open: Same<Schemas["Problem"]["code"], string> = true;
export const watched = (game: Schemas["Game"]): Schemas["WatchedGame"] => game;
export const korean: operations["move"]["parameters"]["header"] = { "Accept-Language": "ko" };`;

test("it compiles under strict and crosses a bridge, though replies are spoiled", async () => {
  const server = await startServer("memory");
  const proxy = await startSpoiler(server);
  const cwd = scratch();
  const [source] = codeBlocks("docs/front-ends.md", "ts");
  const tool = (name, ...args) => output(resolve("node_modules/.bin", name), args, { cwd });
  symlinkSync(resolve("node_modules"), `${cwd}/node_modules`);
  writeFileSync(`${cwd}/package.json`, '{"type": "module"}');
  writeFileSync(`${cwd}/play.ts`, source.replace("localhost:8080", proxy.address));
  writeFileSync(`${cwd}/types.ts`, TYPES);
  tool("openapi-typescript", `${server.url}/openapi.yaml`, "-o", "bridge.d.ts");
  tool("tsc", "--strict", "--module", "nodenext", "--target", "es2022", "play.ts", "types.ts");
  const client = launch(["node", "play.js"], { cwd });
  assert.equal(await client.wait(60), 0, client.err);
  assert.match(client.out, /^won in [1-4] attempts?\n\[.*\]\n\[.*\]\n$/);
  assert.equal(await server.metric("bridge_games_won_total"), 1);
  await server.stop();
});
