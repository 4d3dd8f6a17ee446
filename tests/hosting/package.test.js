// Needs: dpkg-shlibdeps file lintian systemd-analyze
// Release build only.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import test from "node:test";
import { BUILD, GAME, startServer } from "../support/server.js";
import { output, scratch } from "../support/tools.js";

const cwd = scratch();
output("sh", ["-c", 'umask 077 && cpack --config "$0"', `${BUILD}/CPackConfig.cmake`], { cwd });
const deb = readdirSync(cwd).find((name) => name.endsWith(".deb"));
output("dpkg-deb", ["--extract", deb, "root"], { cwd });

test("its settings are a conffile that only root can read", () => {
  assert.match(
    output("dpkg-deb", ["--contents", deb], { cwd }),
    /^-rw------- root\/root .* \.\/etc\/default\/bridge-game$/m,
  );
  assert.equal(
    output("dpkg-deb", ["--info", deb, "conffiles"], { cwd }),
    "/etc/default/bridge-game",
  );
});

test("built under umask 077, it has no other private file or directory", () => {
  const entries = output("dpkg-deb", ["--contents", deb], { cwd }).split("\n");
  const isPublic = (entry) => /^(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--) /.test(entry);
  const privateNames = entries
    .filter((entry) => !isPublic(entry))
    .map((entry) => entry.split(" ").at(-1));
  assert.deepEqual(privateNames, ["./etc/default/bridge-game"]);
});

test("it has the changelog, where the manual links to it and where Debian looks for it", () => {
  const changelog = readFileSync("CHANGELOG.md", "utf8").trim();
  for (const name of ["CHANGELOG.md", "changelog.gz"]) {
    assert.equal(
      output("zcat", ["--force", `root/usr/share/doc/bridge-game/${name}`], { cwd }),
      changelog,
    );
  }
});

test("lintian finds no error", () => {
  assert.doesNotMatch(output("lintian", ["--fail-on", "none", deb], { cwd }), /^E:/m);
});

test("the image, the API's description and the executable name one version", () => {
  const version = output("dpkg-deb", ["--field", deb, "Version"], { cwd });
  assert.equal(output(GAME, ["--version"]), `bridge-game ${version}`);
  assert.equal(readFileSync("Dockerfile", "utf8").match(/image\.version="(.*)"/)[1], version);
  assert.equal(readFileSync("openapi.yaml", "utf8").match(/^ {2}version: (.*)/m)[1], version);
});

test("systemd finds no fault in its unit, and rates its exposure at 2.0 or less", () => {
  const unit = readFileSync(`${cwd}/root/usr/lib/systemd/system/bridge-game.service`, "utf8");
  const file = `${cwd}/bridge-game.service`;
  writeFileSync(file, unit.replace("=/usr/bin/", `=${cwd}/root/usr/bin/`));
  assert.equal(output("sh", ["-c", `systemd-analyze verify --man=no ${file} 2>&1`]), "");
  output("systemd-analyze", ["security", "--offline=true", "--threshold=20", file]);
});

test("the package names its libraries, as the Dockerfile does, and serves from anywhere", async () => {
  const depends = output("dpkg-deb", ["--field", deb, "Depends"], { cwd }).match(/lib\S+/g);
  const patterns = readFileSync("Dockerfile", "utf8").match(/libcjson.*?(?= \\\n *&&)/s)[0];
  const inImage = ["libc6", ...patterns.match(/lib[^\s']+/g)];
  assert.equal(depends.length, inImage.length, `${depends}`);
  for (const [index, name] of depends.entries()) assert.match(name, RegExp(inImage[index]));
  const server = await startServer("games.db", [], {
    game: `${cwd}/root/usr/bin/bridge-game`,
    cwd,
  });
  assert.equal((await server.get("/")).text, readFileSync(`${BUILD}/pages/game.html`, "utf8"));
  assert.equal((await server.get("/openapi.yaml")).text, readFileSync("openapi.yaml", "utf8"));
  assert.equal((await server.play(await server.create(), "UUU")).status, "won");
  await server.stop();
});
