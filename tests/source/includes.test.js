// A part reaches another only through the headers that it shares. The build sees to that, except for
// an include with .. in its path.
// Release build only.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { output } from "../support/tools.js";

const PARTS = ["api", "include", ...readdirSync("src").map((name) => `src/${name}`)];

function sourcesOf(part) {
  const found = output("find", [part, "-type", "f", "-name", "[!.]*.[ch]"]);
  return found.split("\n").filter((path) => path !== "");
}

function includesOf(path) {
  const lines = readFileSync(path, "utf8").matchAll(/^\s*#\s*include\s*["<](.*?)[">]/gm);
  return [...lines].map(([, header]) => header);
}

test("no include climbs out of its own part", () => {
  let climbs = 0;
  for (const part of PARTS) {
    for (const source of sourcesOf(part)) {
      for (const header of includesOf(source).filter((each) => each.includes(".."))) {
        const target = join(dirname(source), header);
        const isInPart = target.startsWith(`${part}/`) && existsSync(target);
        assert.ok(isInPart, `${source} includes ${header}, which is not in ${part}`);
        climbs++;
      }
    }
  }
  assert.ok(climbs > 0, "no include was checked");
});
