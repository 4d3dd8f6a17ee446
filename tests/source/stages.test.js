// The arguments of .ci/run.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { launch } from "../support/tools.js";

test("a word that is no stage fails before anything runs", async () => {
  for (const word of ["lint test", "", "lin", "*"]) {
    const run = launch([".ci/run", word]);
    assert.equal(await run.wait(), 2, word);
    assert.match(run.err, /There is no stage/);
    assert.equal(run.out, "");
  }
});
