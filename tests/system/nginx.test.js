// The manual's nginx example, with only its ports and folders changed.
// Needs: curl nginx openssl
// Release build only.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import test from "node:test";
import { Client, startServer } from "../support/server.js";
import { codeBlocks, freePort, launch, output, scratch } from "../support/tools.js";

test("a game is played over TLS, with no id in a log and no metrics", async () => {
  const server = await startServer("memory", ["--trust-proxy", 1, "--create-rate", 1]);
  const [cwd, port] = [scratch(), await freePort()];
  const example = codeBlocks("docs/running.md", "nginx")[0]
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace(":8080", `:${server.port}`)
    .replace(/\/etc\/ssl|\/var\/log\/nginx/g, cwd);
  const kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const temporary = kinds.map((kind) => `${kind}_temp_path ${cwd};`).join("");
  writeFileSync(
    `${cwd}/nginx.conf`,
    `daemon off; master_process off; pid pid; error_log all.log info; events {}
    http { access_log all.log; ${temporary}\n${example}}`,
  );
  const certificate = "req -x509 -newkey rsa:2048 -nodes -keyout bridge.key -out bridge.crt";
  output("openssl", [...certificate.split(" "), "-subj", "/CN=localhost"], { cwd });
  const nginx = launch(["nginx", "-p", cwd, "-c", "nginx.conf", "-e", "stderr"]);
  await new Client(port).untilStatus("/", 400);

  const trust = ["--cacert", `${cwd}/bridge.crt`, "--noproxy", "*"];
  const curl = (path, ...args) =>
    output("curl", ["-sS", ...trust, ...args, `https://localhost:${port}${path}`]);
  const { id } = JSON.parse(curl("/games", "-d", '{"bridge":"UDD"}'));
  const last = [..."UDD"].map((move) => curl(`/games/${id}/moves`, "-d", `{"move":"${move}"}`))[2];
  assert.equal(JSON.parse(last).status, "won");
  assert.match(
    curl("/games", "-d", '{"size":3}', "-H", "X-Forwarded-For: 192.0.2.1"),
    /rate_limited/,
  );
  for (const path of ["/metrics", "/metrics/", "/metrics?x"])
    assert.match(curl(path), /404 Not Found/);
  await server.stop();
  assert.match(curl(`/games/${id}`), /502 Bad Gateway/);
  await nginx.kill("SIGTERM");

  const logs = readdirSync(cwd).filter((name) => name.endsWith(".log"));
  const logged = logs.map((name) => readFileSync(`${cwd}/${name}`, "utf8")).join("") + nginx.err;
  assert.match(logged, /POST 201/);
  assert.ok(!logged.includes(id), logged);
});
