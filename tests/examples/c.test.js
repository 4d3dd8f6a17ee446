// The engine as another project's library.
// Needs: cmake cc c++ git
// Release build only.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import test from "node:test";
import { copyExample, readmeCommands, runLine } from "../support/examples.js";
import { codeBlocks, output, scratch } from "../support/tools.js";

const PRINTED = "[ O |   |   ]\n[   | O | O ]\nWon at attempt 2\n";

async function buildAndRun(cwd) {
  const [build, run] = readmeCommands(cwd);
  const configure = `cmake -B build '-DBRIDGE_GAME=${process.cwd()}'`;
  // With this, pkg-config finds none of the server's libraries.
  await runLine(
    cwd,
    `export PKG_CONFIG_LIBDIR=/nowhere; ${build.replace("cmake -B build", configure)}`,
  );
  return (await runLine(cwd, run)).out;
}

test("the example builds without the server's libraries, and nothing of its own build changes", async () => {
  const cwd = copyExample("c");
  writeFileSync(
    `${cwd}/asserts.c`,
    "#if defined NDEBUG || defined __OPTIMIZE__ || defined _GNU_SOURCE\n#error\n#endif\n",
  );
  appendFileSync(
    `${cwd}/CMakeLists.txt`,
    `foreach(name main engine common store api bridge-game)
       add_library(\${name} OBJECT asserts.c)
       target_link_libraries(\${name} PRIVATE bridge::engine)
     endforeach()`,
  );
  assert.equal(await buildAndRun(cwd), PRINTED);
  const cache = readFileSync(`${cwd}/build/CMakeCache.txt`, "utf8");
  assert.match(cache, /^CMAKE_BUILD_TYPE:STRING=$/m);
  assert.doesNotMatch(cache, /^(BUILD_TESTING|CPACK_|CMAKE_PROJECT_VERSION:STATIC=\d)/m);
});

test("a copy fetches the engine with git, at main or at one commit", async () => {
  const repository = scratch();
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const git = (...words) => output("git", [...identity, ...words], { cwd: repository });
  output("cp", ["-r", "CMakeLists.txt", "cmake", "include", "src", repository]);
  git("init", "--initial-branch", "main");
  git("add", ".");
  git("commit", "--message", "The engine");
  const [, fetchAndBuild] = codeBlocks("examples/c/README.md", "sh");

  async function assertBuilds(line) {
    const cwd = copyExample("c");
    await runLine(cwd, `url=file://${repository}; ${line}`);
    assert.equal((await runLine(cwd, "build/crossing")).out, PRINTED);
  }
  await assertBuilds(fetchAndBuild);
  const commit = git("rev-parse", "HEAD");
  git("rm", "-r", "src");
  git("commit", "--message", "A later commit, which cannot be built");
  await assertBuilds(fetchAndBuild.replace(" &&", ` -DBRIDGE_GAME_COMMIT=${commit} &&`));
});

test("a project that has only C++ links with the engine", async () => {
  const cwd = copyExample("c");
  const project = readFileSync(`${cwd}/CMakeLists.txt`, "utf8");
  const inCpp = project.replace("LANGUAGES C", "LANGUAGES CXX").replace("main.c", "main.cpp");
  writeFileSync(`${cwd}/CMakeLists.txt`, inCpp);
  renameSync(`${cwd}/main.c`, `${cwd}/main.cpp`);
  assert.equal(await buildAndRun(cwd), PRINTED);
});

test("the engine also builds with a compiler alone", async () => {
  const program = `${copyExample("c")}/program`;
  await runLine(
    ".",
    `cc -std=c17 -pedantic-errors -Iinclude examples/c/main.c src/engine/*.c -o ${program}`,
  );
  assert.equal((await runLine(".", program)).out, PRINTED);
});
