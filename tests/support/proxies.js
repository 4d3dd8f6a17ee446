// The proxies in deploy, with only their ports and folders changed.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Client } from "./server.js";
import { freePort, launch, output, scratch, until } from "./tools.js";

const read = (name) => readFileSync(`deploy/${name}`, "utf8");

/** Options for a server with the settings that go with those proxies. */
export const BEHIND_PROXY = {
  env: Object.fromEntries(
    [...read("behind-proxy.env").matchAll(/^(\w+)=(.*)$/gm)].map((line) => line.slice(1)),
  ),
};

/** Returns a function that runs curl on a path of localhost, over TLS. */
function curlTo(port, certificate) {
  const options = ["-sS", "--ipv4", "--cacert", certificate, "--noproxy", "*"];
  return (path, ...args) =>
    output("curl", [...options, ...args, `https://localhost:${port}${path}`]);
}

/** `site` takes the place of the file's own. Caddy signs a certificate for localhost itself. */
export async function startCaddy(server, site) {
  const cwd = scratch();
  const port = await freePort();
  const onLoopback = `admin off
    default_bind 127.0.0.1
    auto_https disable_redirects
    skip_install_trust`;
  const config = read("Caddyfile")
    .replace(/^example\.com .*/ms, (own) => site ?? own)
    .replace(/^example\.com/m, `localhost:${port}`)
    .replace(/^\{$/m, `{\n${onLoopback}`)
    .replace(":8080", `:${server.port}`);
  writeFileSync(`${cwd}/Caddyfile`, config);
  const caddy = launch(["caddy", "run"], { cwd, env: { PATH: process.env.PATH, HOME: cwd } });
  const certificate = `${cwd}/.local/share/caddy/pki/authorities/local/root.crt`;
  const curl = curlTo(port, certificate);
  await until(() => existsSync(certificate) || caddy.status !== undefined, "Caddy's certificate");
  curl("/healthz", "--retry", "5", "--retry-all-errors");
  return { process: caddy, curl };
}

/** `prefix` makes the two changes that the manual gives for a path prefix. */
export async function startNginx(server, prefix = "") {
  const cwd = scratch();
  const port = await freePort();
  const plainPort = await freePort();
  const site = read("nginx-site.conf")
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace("listen 80", `listen 127.0.0.1:${plainPort}`)
    .replace(/listen \[::\].*/g, "")
    .replace("/var/www/html", cwd)
    .replace(":8080", `:${server.port}`)
    .replace(/location \/ \{(?=\s+proxy_pass)/, `location ${prefix}/ {`)
    .replace('X-Forwarded-Prefix ""', `X-Forwarded-Prefix "${prefix}"`);
  const kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const temporary = kinds.map((kind) => `${kind}_temp_path ${cwd};`).join("");
  // One process does the work of a worker, which is the hardest case, and dies with the test.
  const main = read("nginx.conf")
    .replace(/^user .*/m, "daemon off; master_process off;")
    .replace(/.*include .*-enabled.*/g, "")
    .replace(/include .*conf\.d.*/, () => `${temporary}\n${site}`)
    .replace(/\/etc\/ssl|\/var\/log\/nginx|\/run(?=\/)/g, cwd);
  writeFileSync(`${cwd}/nginx.conf`, main);
  const certificate =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout bridge.key -out bridge.crt";
  output("openssl", [...certificate.split(" "), "-subj", "/CN=localhost"], { cwd });
  const nginx = launch(["nginx", "-p", cwd, "-c", "nginx.conf", "-e", "stderr"]);
  await new Client(port).untilStatus("/", 400);

  const curl = curlTo(port, `${cwd}/bridge.crt`);
  return { process: nginx, cwd, port, plainPort, curl, ca: readFileSync(`${cwd}/bridge.crt`) };
}

export async function startHaproxy(servers) {
  const proxy = new Client(await freePort());
  const file = `${scratch()}/haproxy.cfg`;
  const config = read("haproxy.cfg")
    .replace("bind :8080", `bind 127.0.0.1:${proxy.port}`)
    .replace(/server-(\d):8080/g, (_, n) => `127.0.0.1:${servers[n - 1].port}`);
  writeFileSync(file, config);
  const haproxy = launch(["haproxy", "-f", file]);
  await proxy.untilStatus("/healthz", 200);
  return Object.assign(proxy, { process: haproxy });
}
