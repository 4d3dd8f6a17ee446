// Needs: dpkg-shlibdeps file
// Release build only.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import test from "node:test";
import { BUILD, startServer } from "../support/server.js";
import { output, scratch } from "../support/tools.js";

test("the package names its libraries, as the Dockerfile does, and serves from anywhere", async () => {
  const cwd = scratch();
  output("cpack", ["--config", `${BUILD}/CPackConfig.cmake`], { cwd });
  const deb = readdirSync(cwd).find((name) => name.endsWith(".deb"));
  const depends = output("dpkg-deb", ["--field", deb, "Depends"], { cwd }).match(/lib\S+/g);
  const patterns = readFileSync("Dockerfile", "utf8").match(/libcjson.*?(?= \\\n *&&)/s)[0];
  const inImage = ["libc6", ...patterns.match(/lib[^\s']+/g)];
  assert.equal(depends.length, inImage.length, `${depends}`);
  for (const [index, name] of depends.entries()) assert.match(name, RegExp(inImage[index]));
  output("dpkg-deb", ["--extract", deb, "root"], { cwd });
  const server = await startServer("games.db", [], {
    game: `${cwd}/root/usr/bin/bridge-game`,
    cwd,
  });
  assert.equal((await server.get("/")).text, readFileSync("web/index.html", "utf8"));
  assert.equal((await server.get("/openapi.yaml")).text, readFileSync("openapi.yaml", "utf8"));
  assert.equal((await server.play(await server.create(), "UUU")).status, "won");
  await server.stop();
});
