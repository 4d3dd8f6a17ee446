// The manual's nginx example, with only its ports and folders changed.
import { writeFileSync } from "node:fs";
import { Client } from "./server.js";
import { codeBlocks, freePort, launch, output, scratch } from "./tools.js";

export async function startNginx(server) {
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
  return { process: nginx, cwd, port, curl };
}
