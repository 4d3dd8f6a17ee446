// Needs: git .git
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { output, scratch } from "../support/tools.js";

test("a checkout made as on Windows is byte for byte the same as any other", () => {
  const clones = ["true", "false"].map((autocrlf) => {
    const directory = scratch();
    output("git", ["clone", "-qc", `core.autocrlf=${autocrlf}`, ".", directory]);
    return directory;
  });
  assert.equal(output("diff", ["-rq", "--exclude=.git", ...clones]), "");
});
