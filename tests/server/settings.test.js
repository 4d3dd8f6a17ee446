// Settings as env files, secrets and hosting consoles really give them.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: they are meant to be unexpanded
import assert from "node:assert/strict";
import { readdirSync, renameSync, writeFileSync } from "node:fs";
import test from "node:test";
import { command } from "../support/archives.js";
import { fixtureFile } from "../support/fixtures.js";
import { launchGame, startServer, whenReady } from "../support/server.js";
import { scratch } from "../support/tools.js";

const launchWith = (env, cwd = scratch()) =>
  launchGame(["serve"], { env: { BRIDGE_PORT: "0", BRIDGE_METRICS: "1", ...env }, cwd });
const startWith = (...args) => whenReady(launchWith(...args));

async function assertRefused(env, cause) {
  const cwd = scratch();
  const process = launchWith(env, cwd);
  assert.equal(await process.wait(10), 2, `${JSON.stringify(env)}: ${process.err}`);
  assert.match(process.err, /^\[ERROR\] .*\n$/);
  assert.match(process.err, cause);
  assert.doesNotMatch(process.err, /s3cret/);
  assert.deepEqual(readdirSync(cwd), []);
}

async function warningsOf(env) {
  const server = await startWith({ BRIDGE_STORE: "memory", ...env });
  await server.stop();
  assert.doesNotMatch(server.process.err, /s3cret/);
  return server.process.err.match(/warning: .*/g) ?? [];
}

test("white space and line ends round any value do not count", async () => {
  const cwd = scratch();
  const clean = { STORE: "games.db", PORT: 0, HOST: "127.0.0.1", MAX_GAMES: 7, ACCESS_LOG: true };
  const padded = Object.entries(clean).map(([name, value]) => [`BRIDGE_${name}`, ` ${value}\r\n`]);
  const server = await startWith({ ...Object.fromEntries(padded), BRIDGE_TTL: " \r" }, cwd);
  assert.equal(await server.metric("bridge_games_max"), 7);
  await server.stop();
  assert.match(server.process.out, /"route":"\/metrics"/);
  assert.deepEqual(readdirSync(cwd), ["games.db"]);
  await (await startServer("\tmemory ", ["--ttl", "5\r"], { cwd })).stop();
  assert.deepEqual(readdirSync(cwd), ["games.db"]);
});

test("a mistaken store is refused with its cause, and makes no file", async () => {
  const rows = [
    [/without quotes/, '"memory"', "'games.db'", '"postgres://u:s3cret@db/x"', "“memory”"],
    [/spelled memory/, ":memory:", "MEMORY", "in-memory", "mem", "memory:", "memory://"],
    [/expanded/, "${DATABASE_URL}", "$DATABASE_URL", "$(URL)", "%URL%", "{{ url }}", "~/games.db"],
    [/expanded/, "/data/${NAME}.db", "${{Postgres.DATABASE_URL}}", "<your database>"],
    [/tool's URL/, "sqlite:games.db", "file:games.db", "jdbc:postgresql://db/x", "db:5432/bridge"],
    [/tool's URL/, "postgresql+psycopg://u:s3cret@db/x", "postgres:/u:s3cret@db", "u:s3cret@db/x"],
    [/connection string/, "Host=db;Database=bridge;Username=bridge;Password=s3cret", "dbname=x"],
    [/connection string/, "Data Source=games.db", "./games.db?mode=rwc", "BRIDGE_STORE=games.db"],
    [/comment/, "memory # for now"],
    [/one line/, "games.db\nBRIDGE_TTL=5"],
    [/word alone/, "postgres", "sqlite", "undefined"],
  ];
  for (const [cause, ...values] of rows) {
    for (const BRIDGE_STORE of values) await assertRefused({ BRIDGE_STORE }, cause);
  }
  await assertRefused({ BRIDGE_HOST: '"0.0.0.0"' }, /BRIDGE_HOST .* without quotes/);
  await assertRefused({ BRIDGE_TTL: "'60'" }, /BRIDGE_TTL .* without quotes/);
});

test("an unusual path that is no mistake is a new file", async () => {
  for (const BRIDGE_STORE of ["./memory", "memory.db", "./a=b:c.db", "bob's games", "게임.db"]) {
    const cwd = scratch();
    await (await startWith({ BRIDGE_STORE }, cwd)).stop();
    assert.deepEqual(readdirSync(cwd), [BRIDGE_STORE.replace("./", "")]);
  }
});

test("a file that exists under a mistaken name still opens", async () => {
  for (const name of ['"memory"', ":memory:", "Host=db;Password=s3cret", "games.db\r", "memory "]) {
    const cwd = scratch();
    const first = await startServer("old.db", [], { cwd });
    const game = await first.create();
    await first.stop();
    renameSync(`${cwd}/old.db`, `${cwd}/${name}`);
    const second = await startWith({ BRIDGE_STORE: name }, cwd);
    assert.deepEqual((await second.read(game)).json, game);
    await second.stop();
    assert.doesNotMatch(second.process.err, /s3cret/);
  }
});

test("files both with and without the white space are ambiguous", async () => {
  const path = `${scratch()}/games.db`;
  for (const end of ["", "\r"]) writeFileSync(path + end, "");
  await assertRefused({ BRIDGE_STORE: `${path}\r` }, /both with and without/);
});

test("BRIDGE_STORE_FILE holds the value, and wins over BRIDGE_STORE", async () => {
  const secret = `${scratch()}/secret`;
  writeFileSync(secret, "\uFEFFmemory\r\n");
  const server = await startWith({ BRIDGE_STORE_FILE: `${secret}\r`, BRIDGE_STORE: "games.db" });
  assert.match(server.process.err, /^bridge-game: serving \S+ from memory /);
  await server.stop();
  for (const [text, cause] of [
    ["\n", /must be a file path/],
    ['"postgres://u:s3cret@db"\n', /without quotes/],
    ["memory\ns3cret\n", /one line/],
    ["SQLite format 3\0", /goes in BRIDGE_STORE/],
  ]) {
    writeFileSync(secret, text);
    await assertRefused({ BRIDGE_STORE_FILE: secret }, cause);
  }
  await assertRefused({ BRIDGE_STORE_FILE: "postgres://u:s3cret@db" }, /No such file/);
  await assertRefused({ BRIDGE_STORE_FILE: scratch() }, /Is a directory/);
});

const POSTGRES_URL = "postgresql://u:s3cret@db/x";

// The first variable of each is the one that the refusal names.
const SIGNS_OF_ANOTHER_STORE = [
  { DATABASE_URL: "postgres://u:s3cret@db/x" },
  { DATABASE_URL: ' "postgresql://u:s3cret@db/x"\r' },
  { DATABASE_URL: "jdbc:postgresql://db/x?password=s3cret" },
  { DATABASE_URL: "postgresql+psycopg://u:s3cret@db/x", BRIDGE_STORE: "" },
  { BRIDGE_STORE: "" },
  { BRIDGE_STORE: " \r" },
  { BRIDGE_STORE_FILE: "" },
  { BRIDGE_STORE_URL: POSTGRES_URL },
  { BRIDGE_STOR: "games.db" },
  { BRIDGE_DATABASE_URL: POSTGRES_URL },
  { BRIDGE_DATA_DIR: "/srv/games" },
  { BRIDGE_DB_PASSWORD: "s3cret" },
  { BRIDGE_STROE: POSTGRES_URL },
  { bridge_store: "memory" },
  { "\uFEFFBRIDGE_STORE": POSTGRES_URL },
  { "BRIDGE_STORE ": POSTGRES_URL },
  { [`BRIDGE_STORE: ${POSTGRES_URL}?sslmode`]: "require" },
];

test("no default file is made where another store seems to be meant", async () => {
  for (const env of SIGNS_OF_ANOTHER_STORE) {
    const [name] = Object.keys(env)[0].split(":");
    await assertRefused(env, RegExp(`${name}.*no new file is made.* in BRIDGE_STORE`));
    const cwd = scratch();
    assert.match(await command(2, ["restore", fixtureFile(2)], { env, cwd }), /BRIDGE_STORE/);
    assert.deepEqual(readdirSync(cwd), []);
  }
});

test("a default file that exists is served all the same, and so is a chosen store", async () => {
  const cwd = scratch();
  await (await startWith({}, cwd)).stop();
  for (const env of SIGNS_OF_ANOTHER_STORE) {
    for (const server of [
      await startWith(env, cwd),
      await startWith({ ...env, BRIDGE_STORE: "bridge-games.db" }),
      await startServer("bridge-games.db", [], { env, cwd: scratch() }),
    ]) {
      assert.match(server.process.err, /^bridge-game: serving \S+ from \S+\/bridge-games.db /m);
      assert.doesNotMatch(server.process.err, /s3cret/);
      await server.stop();
    }
  }
});

test("a database that is attached after the default file was made gets a warning", async () => {
  const cwd = scratch();
  await (await startWith({}, cwd)).stop();
  const attached = await startWith({ DATABASE_URL: POSTGRES_URL }, cwd);
  await attached.stop();
  assert.match(attached.process.err, /warning: DATABASE_URL is set, .* in BRIDGE_STORE/);
  assert.deepEqual(await warningsOf({ DATABASE_URL: POSTGRES_URL }), []);
});

test("a variable that names no store does not stop the default file", async () => {
  const injected = { BRIDGE_DB_SERVICE_HOST: "192.0.2.1", BRIDGE_DB_PORT: "tcp://192.0.2.1:5432" };
  for (const env of [{ BRIDGE_LOG_LEVEL: "data" }, { OTHER_STORE: POSTGRES_URL }, injected]) {
    await (await startWith(env)).stop();
  }
});

test("every command that reads the variables warns of an unknown one", async () => {
  const options = { env: { BRIDGE_LOG_LEVEL: "debug" }, cwd: scratch() };
  const server = await startServer("memory", [], options);
  for (const said of [
    server.process.err,
    await command(0, ["health", "--port", `${server.port}`], options),
    await command(0, ["restore", fixtureFile(2)], options),
    await command(0, ["backup", "--quiet", "copy.db"], options),
  ]) {
    assert.match(said, /warning: ignoring the unknown variable 'BRIDGE_LOG_LEVEL'/);
  }
  await server.stop();
});

test("another program's DATABASE_URL does not stop the default file", async () => {
  for (const DATABASE_URL of ["mysql://postgres:s3cret@db/x", "sqlite:app.db", ""]) {
    await (await startWith({ DATABASE_URL })).stop();
  }
});

test("a variable that has no effect gets a warning without its value", async () => {
  for (const name of ["BRIDGE_STROE", "BRIDGE_LANG", "bridge_store"]) {
    const [warning, ...others] = await warningsOf({ [name]: "s3cret" });
    assert.ok(warning?.includes(name), name);
    assert.deepEqual(others, []);
  }
  const injected = {
    BRIDGE_SERVICE_HOST: "192.0.2.1",
    BRIDGE_SERVICE_PORT_HTTP: "80",
    BRIDGE_PORT_80_TCP_ADDR: "192.0.2.1",
    BRIDGE_GAME_SERVICE_PORT: "80",
    BRIDGE_GAME_PORT: "tcp://192.0.2.1:80",
    BRIDGE_DB_PORT_5432_TCP: "tcp://192.0.2.1:5432",
  };
  assert.deepEqual(await warningsOf(injected), []);
});

test("an origin matches in any letter case and with its default port", async () => {
  const BRIDGE_CORS_ORIGIN = "HTTPS://A.Example:443, http://b.example:80,http://[::1]:443,\r";
  const server = await startWith({ BRIDGE_STORE: "memory", BRIDGE_CORS_ORIGIN });
  const allowed = async (Origin) =>
    (await server.send("GET", "/healthz", undefined, { Origin })).headers[
      "access-control-allow-origin"
    ];
  for (const origin of ["https://a.example", "http://b.example", "http://[::1]:443"]) {
    assert.equal(await allowed(origin), origin);
  }
  assert.equal(await allowed("http://[::1]"), undefined);
  await server.stop();
  assert.doesNotMatch(server.process.err, /warning/);
});

test("an origin that no browser can send gets a warning", async () => {
  for (const BRIDGE_CORS_ORIGIN of ["https://*.example.com", '"https://a.example"', "'*'"]) {
    assert.match(`${await warningsOf({ BRIDGE_CORS_ORIGIN })}`, /no browser can send/);
  }
  await assertRefused({ BRIDGE_CORS_ORIGIN: " , " }, /must be an origin/);
});

test("a PostgreSQL URL that libpq would refuse gets its cause, and never its password", async () => {
  const at = "127.0.0.1:1";
  for (const [BRIDGE_STORE, cause] of [
    [`postgres://game:s3cret@${at}/x?schema=public`, /'schema', .*options=-csearch_path%3DNAME/],
    [`postgres://game:s3cret@${at}/x?currentSchema=games`, /ALTER ROLE/],
    [`postgres://game:s3cret@${at}/x?options=-csearch_path=games`, /write that one as %3D/],
    [`postgres://${at}?password=s3cret=x`, /write that one as %3D/],
    [`postgres://game:s3cret@${at}/x?sslmode=disable&pgbouncer=true`, /'pgbouncer', which/],
    [`postgres://game:s3cret@${at}/x?ssl=require`, /'ssl', .*sslmode=require/],
    [`postgres://game:s3cret@${at}/x?ssl=1&connect_timeout=3`, /'ssl', .*sslmode=require/],
    [`postgres://game:s3cret@${at}/x?sslMode=require`, /'sslMode', .*sslmode=require/],
    [`postgres://game:s3cret@${at}/x?ssl=true&pgbouncer=true`, /'pgbouncer', which/],
    [`postgres://${at}?password=x&ssecret=1`, /after the password(?!.*ssecret)/],
    [`postgres://game:x/s3cret@${at}/postgres`, /malformed/],
    [`postgres://game:1/s3cret@${at}/postgres`, /malformed/],
    [`postgres://game:x@s3cret@${at}/postgres`, /malformed/],
    [`postgres://game:x?secret=1@${at}/postgres`, /malformed/],
    [`postgres://game:s3cret%zz@${at}/postgres`, /malformed/],
    [`postgres://${at}?password=s3cret@x`, /malformed/],
    ["postgres://127.0.0.1:s3cret/postgres", /malformed/],
  ]) {
    await assertRefused({ BRIDGE_STORE }, cause);
  }
});
