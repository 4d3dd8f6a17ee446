// What the page at /docs says of a request.
// Needs: curl
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { curlLine } from "../../web/docs/curl.js";
import { OPERATIONS } from "../../web/docs/operations.js";
import { adviceAfterLoss } from "../../web/docs/requests.js";
import { listen, runInShell, seeded, times } from "../support/tools.js";

test("a turn is called safe to send again only if it has a version", () => {
  const unsafeFor = (body) =>
    OPERATIONS.filter((operation) => !adviceAfterLoss(operation, { body }).includes("is safe"));
  for (const body of ['{"version": 0}', '{"move": "U", "Version": "3"}']) {
    assert.deepEqual(unsafeFor(body), [], body);
  }
  for (const body of ["", '{"move": "U"}', '{"version": null}', '{"move": "version"}', "{"]) {
    const ids = unsafeFor(body).map(({ id }) => id);
    assert.deepEqual(ids, ["move", "retryOrQuit"], body);
  }
});

test("a curl line is one line, and sends any body byte for byte", async (t) => {
  const url = await listen(t, (request, response) => request.pipe(response));
  const pieces = [..."'\"\\$`!@%-*~;&|<>(){} \t\n\r\0\u001b\u0085a7한😀", "\\n", "\\c", "$(id)"];
  const random = seeded(26);
  const randomBody = () => times(random(8), () => pieces[random(pieces.length)]).join("");
  for (const body of ["", "@/dev/null", ...times(60, randomBody)]) {
    const line = curlLine({ method: "POST", url: `${url}/?a=[1-2]'`, headers: {}, body });
    assert.doesNotMatch(line, /\p{Cc}/u);
    for (const shell of ["sh", "bash"]) assert.equal(await runInShell(shell, line), body, line);
  }
});
