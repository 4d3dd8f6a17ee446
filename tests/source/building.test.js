// Building from source, as a newcomer might.
// Needs: cmake cc strace
// Slow.
// Release build only.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname } from "node:path";
import test from "node:test";
import { startServer, whenReady } from "../support/server.js";
import { launch, output, scratch } from "../support/tools.js";

const FILES = ["CMakeLists.txt", "CMakePresets.json", "LICENSE", "openapi.yaml"];
const SOURCES = [...FILES, "api", "bench", "cmake", "include", "scripts", "src", "tests", "web"];

/** Returns a new folder of that name, which has what the server is built from. */
function copySources(name) {
  const folder = `${scratch()}/${name}`;
  fs.mkdirSync(folder);
  const archive = `${scratch()}/sources.tar`;
  output("tar", ["-cf", archive, "--exclude=node_modules", ...SOURCES]);
  output("tar", ["-xf", archive, "-C", folder]);
  return folder;
}

/** Returns a prefix that has a copy of cJSON, and the file by which pkg-config finds it. */
function privateCjson() {
  const prefix = scratch();
  const libraries = output("pkg-config", ["--variable=libdir", "libcjson"]);
  fs.copyFileSync(`${libraries}/libcjson.so`, `${prefix}/libcjson.so`);
  fs.copyFileSync(`${libraries}/libcjson.so`, `${prefix}/libcjson.so.1`);
  const description = [
    "Name: libcjson",
    "Description: a private copy",
    `Version: ${output("pkg-config", ["--modversion", "libcjson"])}`,
    `Cflags: ${output("pkg-config", ["--cflags", "libcjson"])}`,
    `Libs: -L${prefix} -lcjson`,
  ];
  fs.writeFileSync(`${prefix}/libcjson.pc`, `${description.join("\n")}\n`);
  return prefix;
}

/** Drops into a tree what macOS, Windows and editors leave in one. */
function litter(cwd) {
  for (const path of [
    "web/.DS_Store",
    "web/assets/.DS_Store",
    "web/assets/._icon-192.png",
    "web/assets/icon-192 (1).png",
    "web/game/main.js:Zone.Identifier",
    "src/engine/._game.c",
    "src/engine/game copy.c",
    "src/cli/main.orig.c",
    "api/.backup/api.c",
    "tests/unit/._engine_test.c",
    "tests/file/._file.test.js",
    "tests/node_modules/package/own.test.js",
    "tests/file/file - Copy.test.js",
  ]) {
    fs.mkdirSync(dirname(`${cwd}/${path}`), { recursive: true });
    fs.writeFileSync(`${cwd}/${path}`, "litter");
  }
  fs.symlinkSync("someone@somewhere.1", `${cwd}/api/.#api.c`);
}

test("it builds a littered tree under brackets and spaces, with no symbolic links, on a private library", async () => {
  const cwd = copySources("[우테코] 프리코스");
  litter(cwd);
  const libraries = privateCjson();
  const installed = scratch();
  const env = { ...process.env, PKG_CONFIG_PATH: libraries };
  const noLinks = ["-o", "/dev/null", "-e", "inject=?symlink,symlinkat:error=EPERM"];
  const configure = ["cmake", "-B", "build", "-DCMAKE_BUILD_TYPE=Debug"];
  output("strace", [...noLinks, ...configure], { cwd, env });
  output("cmake", ["--build", "build", "--target", "bridge-game"], { cwd });
  output("cmake", ["--install", "build", "--prefix", installed], { cwd });

  const game = `${installed}/bin/bridge-game`;
  assert.ok(output("ldd", [game]).includes(`${libraries}/libcjson.so.1`));
  const server = await startServer("memory", [], { game });
  assert.equal((await server.get("/assets/._icon-192.png")).status, 404);
  assert.doesNotMatch(
    output("ctest", ["--test-dir", "build", "-N"], { cwd }),
    /\/[._]|Copy|node_modules/,
  );
  // This is a debug build, whose script can be read.
  assert.match((await server.get("/")).text, /^ *function tidyName\(typed\) \{$/m);
  await server.stop();
});

test("a change to a page's file of any name builds the page again", () => {
  const cwd = copySources("names");
  const names = ["pt-BR.js", "zh.Hant.js", "한국어.mjs"];
  for (const name of names) {
    fs.writeFileSync(`${cwd}/web/game/${name}`, "console.log('first');\n");
    fs.appendFileSync(`${cwd}/web/game/main.js`, `import "./${name}";\n`);
  }
  output("scripts/configure", ["server"], { cwd });
  const build = () => output("cmake", ["--build", "build/server", "--target", "api"], { cwd });
  build();
  for (const [index, name] of names.entries()) {
    fs.writeFileSync(`${cwd}/web/game/${name}`, `console.log("changed ${index}");\n`);
    build();
    const page = fs.readFileSync(`${cwd}/build/server/pages/game.html`, "utf8");
    assert.ok(page.includes(`changed ${index}`), name);
  }
});

test("a wrong include, or a new value that a table lacks, fails the build", () => {
  const cwd = copySources("half");
  output("scripts/configure", ["server"], { cwd });
  function assertFails(target, path, change, cause) {
    const before = fs.readFileSync(`${cwd}/${path}`, "utf8");
    fs.writeFileSync(`${cwd}/${path}`, change(before));
    assert.throws(() => output("cmake", ["--build", "build/server", "-t", target], { cwd }), cause);
    fs.writeFileSync(`${cwd}/${path}`, before);
  }
  const including = (header) => (text) => `#include "${header}"\n${text}`;
  assertFails("engine", "src/engine/map.c", including("common/text.h"), /common\/text.h/);
  assertFails("http", "src/http/reply.c", including("bridge/game.h"), /bridge\/game.h/);
  assertFails("http", "src/http/reply.c", including("store/store.h"), /store\/store.h/);
  const withFrench = (text) => text.replace("KOREAN, ", "KOREAN, FRENCH, ");
  assertFails("common", "src/common/language.h", withFrench, /a text for each language/);
  const adding = (value, before) => (text) => text.replace(`${before},`, `${value}, ${before},`);
  for (const [target, path, value, before] of [
    ["common", "src/common/problem.h", "PROBLEM_NEW", "PROBLEM_INTERNAL"],
    ["http", "src/http/http.h", "HEADER_NEW", "HEADER_COUNT"],
    ["cli", "src/cli/options.h", "COMMAND_NEW", "COMMAND_HELP"],
    ["api", "src/store/record.h", "OUTCOME_NEW", "OUTCOME_FULL"],
  ]) {
    assertFails(target, path, adding(value, before), RegExp(`${value}. not handled in switch`));
  }
  const unsharing = (text) => text.replace("restore.h secret.h", "restore.h");
  assertFails("api", "CMakeLists.txt", unsharing, /store\/secret.h/);
});

test("scripts/serve builds and serves in a folder that has moved since its last run", async () => {
  const before = copySources("before");
  output("scripts/configure", ["server"], { cwd: before });
  const cwd = `${before}-moved`;
  fs.renameSync(before, cwd);
  const serving = launch(["scripts/serve", "--port", "0", "--store", "memory"], { cwd });
  await (await whenReady(serving)).stop();
});

test("a pkg-config that lacks a library is named with it, and is forgotten", async () => {
  // This one stands for conda's, which sees only conda's own libraries.
  const program = `${scratch()}/pkg-config`;
  const script = `#!/bin/sh\nPKG_CONFIG_LIBDIR=/nowhere exec /usr/bin/pkg-config "$@"\n`;
  fs.writeFileSync(program, script, { mode: 0o755 });
  const env = { ...process.env, PATH: `${dirname(program)}:${process.env.PATH}` };
  for (const [command, ...args] of [
    ["scripts/configure", "server"],
    ["cmake", "--preset", "server"],
  ]) {
    const cwd = copySources("conda");
    const failing = launch([command, ...args], { cwd, env });
    assert.equal(await failing.wait(), 1);
    assert.match(
      failing.err,
      RegExp(`libmicrohttpd\\S+\\s+was\\s+not\\s+found\\s+by\\s+${program}`),
    );
    output(command, args, { cwd });
  }
});

test("without esbuild, the configure says what to install", async () => {
  const cwd = copySources("bare");
  const hidden = ["-DCMAKE_FIND_ROOT_PATH=/nowhere", "-DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=ONLY"];
  output("cmake", ["-B", "build", "-DBUILD_TESTING=OFF"], { cwd });
  const configure = launch(["cmake", "-B", "build", "-UESBUILD", ...hidden], { cwd });
  assert.equal(await configure.wait(), 1);
  assert.match(configure.err, /apt-get\s+install\s+esbuild/);
});

test("a change to a page changes its tag, and one to an asset changes the edition", () => {
  const cwd = copySources("edition");
  function embed() {
    const settings = ["-DASSETS=web/assets/icon-192.png", "-DESBUILD=esbuild", "-DFOLDER=."];
    output("cmake", [...settings, "-P", "cmake/embed.cmake"], { cwd });
    const source = fs.readFileSync(`${cwd}/embedded.c`, "utf8");
    return {
      edition: source.match(/edition\[\] = "(\w+)"/)[1],
      tag: source.match(/embedded_game = .*\n.*"(\w+)\\"/)[1],
    };
  }
  const before = embed();
  assert.deepEqual(embed(), before);
  fs.appendFileSync(`${cwd}/web/game/rules/keys.js`, "console.log(1);\n");
  assert.notEqual(embed().tag, before.tag);
  fs.appendFileSync(`${cwd}/web/assets/icon-192.png`, "\n");
  assert.notEqual(embed().edition, before.edition);
});

test("the build's targets are the oldest browsers that the manual names", () => {
  const [, targets] = fs.readFileSync("cmake/page.cmake", "utf8").match(/oldest_browsers (.*)\)/);
  const [, named] = fs.readFileSync("docs/page.md", "utf8").match(/The page needs (.*)\./);
  assert.equal(named.toLowerCase().replace(" or ", ",").replaceAll(" ", ""), targets);
});
