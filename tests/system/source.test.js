// Building from source, as a newcomer might.
// Needs: cmake cc c++ strace
// Slow.
// Release build only.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import test from "node:test";
import { startServer } from "../support/server.js";
import { codeBlocks, output, scratch } from "../support/tools.js";

const SOURCES = "CMakeLists.txt LICENSE api cmake include openapi.yaml src web".split(" ");

/** Returns a new folder of that name, which has what the server is built from. */
function copySources(name) {
  const folder = `${scratch()}/${name}`;
  fs.mkdirSync(folder);
  output("cp", ["-r", ...SOURCES, folder]);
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

test("it builds under brackets and spaces, with no symbolic links, on a private library", async () => {
  const cwd = copySources("[우테코] 프리코스");
  const libraries = privateCjson();
  const installed = scratch();
  const env = { ...process.env, PKG_CONFIG_PATH: libraries };
  const noLinks = ["-o", "/dev/null", "-e", "inject=?symlink,symlinkat:error=EPERM"];
  const configure = ["cmake", "-B", "build", "-DBUILD_TESTING=OFF", "-DCMAKE_BUILD_TYPE=Debug"];
  output("strace", [...noLinks, ...configure], { cwd, env });
  output("cmake", ["--build", "build"], { cwd });
  output("cmake", ["--install", "build", "--prefix", installed], { cwd });

  const game = `${installed}/bin/bridge-game`;
  assert.ok(output("ldd", [game]).includes(`${libraries}/libcjson.so.1`));
  const server = await startServer("memory", [], { game });
  assert.equal((await server.get("/assets/main.js")).status, 200);
  await server.stop();
});

test("a change to any asset changes the edition", () => {
  const cwd = copySources("edition");
  function edition() {
    const files = "-DFILES=web/index.html;web/assets/main.js;web/assets/text.js";
    output("cmake", [files, "-DOUTPUT=embedded.c", "-P", "cmake/embed.cmake"], { cwd });
    return fs.readFileSync(`${cwd}/embedded.c`, "utf8").match(/edition\[\] = "(\w+)"/)[1];
  }
  const before = edition();
  assert.equal(edition(), before);
  fs.appendFileSync(`${cwd}/web/assets/text.js`, "\n");
  assert.notEqual(edition(), before);
});

const PROGRAM = `#include "bridge/game.h"
#include <stdio.h>

int main(void) {
    Bridge bridge;
    char text[BRIDGE_TEXT_SIZE];
    bridge_parse(&bridge, "UDD");
    bridge_format(bridge, text);
    puts(text);
}
`;

test("the manual's line builds a program on the engine alone", () => {
  const cwd = copySources("engine");
  const line = codeBlocks("docs/installing.md", "sh").find((block) => block.startsWith("cc "));
  fs.writeFileSync(`${cwd}/program.c`, PROGRAM);
  output("sh", ["-ec", `${line.trim()} -pedantic-errors`], { cwd });
  assert.equal(output(`${cwd}/program`), "UDD");
});

test("a program in C++ links with the engine", () => {
  const cwd = copySources("engine");
  fs.writeFileSync(`${cwd}/program.cpp`, PROGRAM);
  output("sh", ["-ec", "cc -Iinclude -c src/engine/*.c"], { cwd });
  output("sh", ["-ec", "c++ -pedantic-errors -Iinclude program.cpp *.o -o program"], { cwd });
  assert.equal(output(`${cwd}/program`), "UDD");
});
