// Checks every reply that the other tests noted in $REPLY_LOG against openapi.yaml.
// Needs: tests/node_modules
// Release build only.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import test from "node:test";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { parse } from "yaml";

// Some generators cannot read a YAML alias, so this allows none.
const api = parse(readFileSync("openapi.yaml", "utf8"), { maxAliasCount: 0 });

/**
 * Clients must allow new members, but the server must not send one that is not described. So each use
 * of a named schema is closed to other members, unless it is only a part of an allOf.
 */
function forbidUndescribedMembers(node) {
  if (node === null || typeof node !== "object") return;
  if (node.$ref?.startsWith("#/components/schemas/")) node.unevaluatedProperties = false;
  for (const [key, child] of Object.entries(node)) {
    if (key !== "allOf") forbidUndescribedMembers(child);
  }
}

forbidUndescribedMembers(api);

const ajv = addFormats(new Ajv({ strict: false }));
const validators = new Map();

function assertValid(schema, value) {
  if (!validators.has(schema)) {
    validators.set(schema, ajv.compile({ ...schema, components: api.components }));
  }
  const validate = validators.get(schema);
  assert.ok(validate(value), ajv.errorsText(validate.errors));
}

/** Returns what a $ref points to, or else the node itself. */
function follow(node) {
  if (!node?.$ref) return node;
  const [, , kind, name] = node.$ref.split("/");
  return api.components[kind][name];
}

/** Takes away what the server accepts round a path: an origin, a query and spare slashes. */
function cleanPath(target) {
  const path = target.replace(/^https?:\/\/[^/]+/i, "").replace(/\?.*/, "");
  if (path === "" || path === "/" || path === "/index.html") return "/";
  if (path === "//" || path.startsWith("//metrics")) return path;
  return path.replace(/^\/\//, "/").replace(/\/$/, "");
}

function findPathItem(target) {
  for (const [pattern, item] of Object.entries(api.paths)) {
    const matcher = RegExp(`^${pattern.replace(/\{\w+\}/g, "[^/]+")}$`);
    if (matcher.test(cleanPath(target))) return item;
  }
  return undefined;
}

/** The description's introduction covers the replies that belong to no operation. */
function findResponse({ method, path, status }) {
  const { NotFound } = api.components.responses;
  const item = findPathItem(path);
  if (method === "OPTIONS" && status === 204) return {};
  const isTurnedOff = item === api.paths["/metrics"] && status === 404;
  if (!item || isTurnedOff) return status === 404 ? NotFound : undefined;
  const operation = item[method === "HEAD" ? "get" : method.toLowerCase()];
  if (!operation) return status === 405 ? NotFound : undefined;
  return follow(operation.responses[status]);
}

function headerOf(reply, name) {
  return reply.head.match(RegExp(`\r\n${name}: (.*)`, "i"))?.[1];
}

function checkHeaders(reply, response) {
  assert.equal(headerOf(reply, "X-Content-Type-Options"), "nosniff");
  for (const [name, described] of Object.entries(response.headers ?? {})) {
    const { schema } = follow(described);
    const text = headerOf(reply, name);
    assertValid(schema, schema.type === "integer" ? Number(text) : text);
  }
}

function checkBody(reply, response) {
  if (!response.content) {
    assert.equal(reply.body, "");
    return;
  }
  const [type] = headerOf(reply, "Content-Type").split(";");
  const { schema } = response.content[type];
  if (reply.method === "HEAD" || !schema) return;
  const body = type.endsWith("json") ? JSON.parse(reply.body) : reply.body;
  assertValid(schema, body);
  if (body.code && reply.status !== 405) assert.ok(response.description.includes(body.code));
}

/** The introduction describes the replies in text. They have their operations' statuses. */
function checkText(reply) {
  assert.ok(findResponse(reply), "this status is not described");
  if (reply.method !== "HEAD") assert.equal(reply.body.startsWith("[ERROR] "), reply.status >= 400);
}

function check(reply) {
  if (headerOf(reply, "Content-Type") === "text/plain; charset=utf-8") {
    checkText(reply);
    return;
  }
  const isHtml = headerOf(reply, "Content-Type")?.startsWith("text/html");
  const isForBrowser = isHtml && !findPathItem(reply.path);
  const response = isForBrowser ? api.components.responses.Page : findResponse(reply);
  assert.ok(response, "this status is not described");
  checkHeaders(reply, response);
  checkBody(reply, response);
}

function* notedReplies() {
  for (const name of readdirSync(process.env.REPLY_LOG)) {
    const lines = readFileSync(`${process.env.REPLY_LOG}/${name}`, "utf8").split("\n");
    yield* lines.filter(Boolean).map((line) => JSON.parse(line));
  }
}

test("every reply agrees with openapi.yaml", (t) => {
  if (readdirSync(process.env.REPLY_LOG).length === 0) {
    t.skip("no test made a request");
    return;
  }
  const counts = {};
  for (const reply of notedReplies()) {
    if (reply.status === 431) continue; // It is sent before the API has seen the request.
    assert.doesNotThrow(() => check(reply), JSON.stringify(reply));
    counts[reply.status] = (counts[reply.status] ?? 0) + 1;
  }
  assert.ok(counts[200] > 0);
  t.diagnostic(`replies by status: ${JSON.stringify(counts)}`);
});

test("each optional member of a request may be null, so that a generated client can leave it unset", () => {
  for (const name of ["NewGame", "MoveRequest", "CommandRequest"]) {
    const { properties, required = [] } = api.components.schemas[name];
    for (const [member, schema] of Object.entries(properties)) {
      if (!required.includes(member)) assertValid(schema, null);
    }
  }
});

test("a reply that disagrees is caught", () => {
  const game = api.components.examples.New.value;
  const head = "\r\nContent-Type: application/json\r\nX-Content-Type-Options: nosniff";
  const replyWith = (changes) => {
    const body = JSON.stringify({ ...game, ...changes });
    return { method: "GET", path: "/games/x", status: 200, head, body };
  };
  check(replyWith({}));
  for (const changes of [
    { status: "lost" },
    { id: undefined },
    { version: undefined },
    { reveal: null },
    { undescribed: 1 },
    { steps: [{ move: "U", safe: true, undescribed: 1 }] },
  ]) {
    assert.throws(() => check(replyWith(changes)));
  }
  assert.throws(() => check({ ...replyWith({}), status: 201 }));
  assert.throws(() => check({ ...replyWith({}), path: "/watch/x" }), /unevaluated/);
});
