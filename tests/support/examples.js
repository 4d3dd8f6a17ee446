// The programs in examples, as a reader copies and runs them. Only their server's address is changed.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { codeBlocks, launch, output, scratch } from "./tools.js";

/** Returns a new folder with a copy of that example, in which `address` replaces the server's. */
export function copyExample(name, address = "localhost:8080") {
  const cwd = scratch();
  const files = output(
    "find",
    [".", "-name", "node_modules", "-prune", "-o", "-type", "f", "-print"],
    {
      cwd: `examples/${name}`,
    },
  );
  for (const file of files.split("\n")) {
    if (/^\.\/(build|dist)\//.test(file)) continue;
    output("cp", ["--parents", file, cwd], { cwd: `examples/${name}` });
    const text = readFileSync(`${cwd}/${file}`, "utf8");
    writeFileSync(`${cwd}/${file}`, text.replace(/(localhost|127\.0\.0\.1):8080/g, address));
  }
  return cwd;
}

export function readmeCommands(cwd) {
  return codeBlocks(`${cwd}/README.md`, "sh")[0].trim().split("\n");
}

/** Runs a line of the shell, expects that status, and returns the process. */
export async function runLine(cwd, line, status = 0) {
  const started = launch(["sh", "-ec", line], { cwd, env: { ...process.env, no_proxy: "*" } });
  assert.equal(await started.wait(240), status, started.out + started.err);
  return started;
}
