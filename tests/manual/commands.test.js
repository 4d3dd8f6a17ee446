// The manual's curl examples, as they are written. Only their port is redirected.
// Needs: curl jq
// Release build only.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { GAME, startServer } from "../support/server.js";
import { codeBlocks, output, until } from "../support/tools.js";

function redirected(server, script) {
  const redirect = `--noproxy '*' --connect-to localhost:8080:127.0.0.1:${server.port}`;
  return `curl() { command curl ${redirect} "$@"; }\n${script}`;
}

const shell = (server, script) => output("sh", ["-ec", redirected(server, script)]);

const replies = (printed) => printed.split("\n").map((line) => JSON.parse(line));
const curlBlocks = (file) => codeBlocks(file, "sh").filter((block) => block.includes("curl "));

test("the README's curl lines win a game in each language, and then get one as JSON", async () => {
  const server = await startServer("memory", ["--allow-preset=false"]);
  const [english, korean, json] = curlBlocks("README.md").join("").trim().split("\n");
  const redirect = ["--connect-to", `localhost:8080:127.0.0.1:${server.port}`];
  const paste = (line) => output("tests/support/paste-game", [line, ...redirect]);
  assert.match(paste(english), /^Outcome: success$/m);
  assert.match(paste(korean), /^게임 성공 여부: 성공$/m);
  assert.equal(await server.metric("bridge_games_won_total"), 2);
  assert.equal(JSON.parse(shell(server, json)).size, 3);
  await server.stop();
});

/** Hides what differs from game to game, and joins the lines of a reply that is shown wrapped. */
function comparable(printed) {
  return printed
    .replace(/[0-9a-f]{32}/g, "HEX")
    .replace(/\d{4}-\d\d-\d\dT[\d:]{8}Z/g, "TIME")
    .replace(/\n+ ?/g, "")
    .trim();
}

const sessionLines = codeBlocks("README.md", "console").join("").split("\n");

/** Runs the README's session again and again, until its first step leaves the game in that status. */
async function runSessionUntil(status) {
  const server = await startServer("memory", ["--allow-preset=false"]);
  const commands = sessionLines
    .filter((line) => line.startsWith("$ "))
    .map((line) => line.slice(2));
  const printed = await until(() => {
    const attempt = shell(server, commands.join("\n"));
    return attempt.includes(`"status":"${status}","success"`) && attempt;
  }, `a first step that leaves the game ${status}`);
  await server.stop();
  return printed;
}

test("the README's session prints what it shows, on a bridge whose first step falls", async () => {
  const shown = sessionLines.filter((line) => !line.startsWith("$ "));
  assert.equal(comparable(await runSessionUntil("fell")), comparable(shown.join("\n")));
});

test("the README's retry says why it is refused, on a bridge whose first step holds", async () => {
  const [, retry] = (await runSessionUntil("playing")).split("\n");
  assert.match(retry, /^\[ERROR\] .*fall/);
});

test("the README's lines for every shell have no quotes, which Windows PowerShell would drop", () => {
  assert.doesNotMatch(curlBlocks("README.md").join(""), /["']/);
});

test("each nightly backup has a name that any disk takes", () => {
  const names = readFileSync("docs/backups.md", "utf8").match(/[\w-]*\$\(date .*?\)\.db/g);
  assert.equal(names.length, 2);
  for (const name of names) assert.match(output("sh", ["-c", `echo "${name}"`]), /^[\w+.-]+$/);
});

test("the console's lines fall, retry and quit", () => {
  const [block] = codeBlocks("docs/console.md", "sh");
  for (const line of block.trim().split("\n")) {
    const onThisBuild = line.replace(/(build\/server\/|docker run --rm -i )bridge-game/, GAME);
    const printed = output("sh", ["-ec", onThisBuild]);
    assert.ok(printed.includes("[ O | X ]\n[   |   ]\n"));
    assert.ok(
      printed.endsWith("[ O |   | X ]\n[   | O |   ]\n\n게임 성공 여부: 실패\n총 시도한 횟수: 2"),
    );
  }
});

test("the API page's examples print what it shows", async () => {
  const server = await startServer("memory");
  const masked = (json) =>
    JSON.stringify(json).replace(/"(id|salt|commitment|expires_at)":"[^"]*"/g, "$1");
  const printed = replies(shell(server, curlBlocks("docs/api.md").join("")));
  const shown = codeBlocks("docs/api.md", "json").map((block) => JSON.parse(block));
  assert.deepEqual(printed.map(masked), shown.map(masked));
  const check = codeBlocks("docs/api.md", "sh").find((block) => block.includes("sha256sum"));
  assert.equal(shell(server, check), `${shown[0].commitment}  -`);
  await server.stop();
});

test("the manual has every option of serve, with its default", () => {
  const rows = readFileSync("docs/running.md", "utf8").split("\n");
  const options = [
    ...output(GAME, ["--help"])
      .split("play:")[0]
      .matchAll(/^ {2}(--\S+).*/gm),
  ];
  assert.ok(options.length > 10);
  for (const [line, flag] of options) {
    // A default is the last thing on the line, in brackets. A switch has none, and is off.
    const fallback = line.match(/\((.+)\)$/)?.[1] ?? "off";
    const row = rows.find((candidate) => RegExp(`^\\| \`${flag}[ \`]`).test(candidate));
    assert.equal(row?.split(" | ")[1].replaceAll("`", ""), fallback, line);
  }
});

test("the daily puzzle gives one bridge", async () => {
  const server = await startServer("memory");
  assert.match(shell(server, curlBlocks("docs/together.md")[0]), /^([0-9a-f]{64})\n\1$/);
  await server.stop();
});

test("the line that asks for a token gives one that watches", async () => {
  const server = await startServer("memory");
  const { id, ...watched } = await server.create();
  const token = shell(server, `id=${id}\n${curlBlocks("docs/together.md")[1]}echo $token`);
  assert.deepEqual((await server.get(`/watch/${token}`)).json, watched);
  await server.stop();
});
