// Checks every reply that the other tests noted in $REPLY_LOG against openapi.yaml.
// Needs: node_modules
// Release build only.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import test from "node:test";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { parse } from "yaml";

const api = parse(readFileSync("openapi.yaml", "utf8"));
const ajv = addFormats(new Ajv({ strict: false }));

// Clients must allow new members, but the server must not send one that is not described.
for (const schema of Object.values(api.components.schemas)) {
  if (schema.type === "object") schema.additionalProperties = false;
}
ajv.addSchema({ $id: "api", components: api.components });

const follow = (node) =>
  node?.$ref
    ?.split("/")
    .slice(1)
    .reduce((at, key) => at[key], api) ?? node;

function assertValid(schema, value) {
  const validate = schema.$ref ? ajv.getSchema(`api${schema.$ref}`) : ajv.compile(schema);
  assert.ok(validate(value), ajv.errorsText(validate.errors));
}

const paths = Object.entries(api.paths).map(([pattern, item]) => ({
  item,
  matcher: RegExp(
    `^(https?://[^/]+)?${/^\/(metrics)?$/.test(pattern) ? "" : "/?"}${pattern.replace(/\{\w+\}|^\/$/, (m) => (m === "/" ? "" : "[^/?]+"))}/?(\\?.*)?$`,
  ),
}));

// The description's introduction covers the replies that belong to no operation.
function responseFor({ method, path, status }) {
  const item = paths.find(({ matcher }) => matcher.test(path.replace(/^HTTPS/, "https")))?.item;
  const operation = item?.[method === "HEAD" ? "get" : method.toLowerCase()];
  if (operation) return follow(operation.responses[status]);
  if (item && method === "OPTIONS") return status === 204 && {};
  return status === (item ? 405 : 404) && api.components.responses.NotFound;
}

function check(reply) {
  const header = (name) => reply.head.match(RegExp(`\r\n${name}: (.*)`, "i"))?.[1];
  const isForBrowser = header("Content-Type")?.startsWith("text/html");
  const response = isForBrowser ? api.paths["/"].get.responses[200] : responseFor(reply);
  assert.ok(response, "this status is not described");
  assert.equal(header("X-Content-Type-Options"), "nosniff");
  for (const [name, described] of Object.entries(response.headers ?? {})) {
    const { schema } = follow(described);
    assertValid(schema, schema.type === "integer" ? Number(header(name)) : header(name));
  }
  if (!response.content) return assert.equal(reply.body, "");
  const type = header("Content-Type").split(";")[0];
  const { schema } = response.content[type];
  if (reply.method === "HEAD" || !schema) return;
  const body = type.endsWith("json") ? JSON.parse(reply.body) : reply.body;
  assertValid(schema, body);
  if (body.code && reply.status !== 405) assert.ok(response.description.includes(body.code));
}

function* notedReplies() {
  for (const name of readdirSync(process.env.REPLY_LOG)) {
    const lines = readFileSync(`${process.env.REPLY_LOG}/${name}`, "utf8").split("\n");
    yield* lines.filter(Boolean).map((line) => JSON.parse(line));
  }
}

test("every reply agrees with openapi.yaml", (t) => {
  const counts = {};
  if (readdirSync(process.env.REPLY_LOG).length === 0) return t.skip("no test made a request");
  for (const reply of notedReplies()) {
    if (reply.status === 431) continue; // libmicrohttpd's own
    assert.doesNotThrow(() => check(reply), JSON.stringify(reply));
    counts[reply.status] = (counts[reply.status] ?? 0) + 1;
  }
  assert.ok(counts[200] > 0);
  t.diagnostic(`replies by status: ${JSON.stringify(counts)}`);
});

test("a reply that disagrees is caught", () => {
  const game = api.components.examples.New.value;
  const head = "\r\nContent-Type: application/json\r\nX-Content-Type-Options: nosniff";
  const reply = (status, changes) => {
    const body = JSON.stringify({ ...game, ...changes });
    return { method: "GET", path: "/games/x", status, head, body };
  };
  check(reply(200));
  for (const changes of [{ status: "lost" }, { version: undefined }, { reveal: null }, { x: 1 }]) {
    assert.throws(() => check(reply(200, changes)));
  }
  assert.throws(() => check(reply(201)));
});
