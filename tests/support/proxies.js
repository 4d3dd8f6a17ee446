// The proxies in deploy, with only their ports and folders changed.
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { Client } from "./server.js";
import { codeBlocks, freePort, launch, output, scratch, until } from "./tools.js";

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

function makeCertificate(cwd) {
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout bridge.key -out bridge.crt";
  output("openssl", [...request.split(" "), "-subj", "/CN=localhost"], { cwd });
  return `${cwd}/bridge.crt`;
}

/**
 * `site` takes the place of the file's own, and `cdn` is a range of addresses to trust. Caddy signs a
 * certificate for localhost itself.
 */
export async function startCaddy(server, { site, cdn } = {}) {
  const cwd = scratch();
  const port = await freePort();
  const plainPort = await freePort();
  const onLoopback = `admin off
    default_bind 127.0.0.1
    http_port ${plainPort}
    skip_install_trust`;
  const config = read("Caddyfile")
    .replace(/^example\.com .*/ms, (own) => site ?? own)
    .replace(/^example\.com/m, `localhost:${port}`)
    .replace(/#trusted_proxies .*/, cdn ? `trusted_proxies ${cdn}` : "")
    .replace(/^\{$/m, `{\n${onLoopback}`)
    .replace(":8080", `:${server.port}`);
  writeFileSync(`${cwd}/Caddyfile`, config);
  const caddy = launch(["caddy", "run"], { cwd, env: { PATH: process.env.PATH, HOME: cwd } });
  const certificate = `${cwd}/.local/share/caddy/pki/authorities/local/root.crt`;
  const curl = curlTo(port, certificate);
  await until(() => existsSync(certificate) || caddy.status !== undefined, "Caddy's certificate");
  curl("/healthz", "--retry", "5", "--retry-all-errors");
  return { process: caddy, port, plainPort, certificate, curl };
}

/** Serves the app in that folder through the manual's block, with the game under /bridge/. */
export function startCaddyWithApp(server, folder) {
  const [block] = codeBlocks("docs/installing.md", "caddy");
  return startCaddy(server, { site: block.replace("/var/www/html", folder) });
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
  const certificate = makeCertificate(cwd);
  const nginx = launch(["nginx", "-p", cwd, "-c", "nginx.conf", "-e", "stderr"]);
  await new Client(port).untilStatus("/", 400);

  const curl = curlTo(port, certificate);
  return { process: nginx, cwd, port, plainPort, certificate, curl, ca: readFileSync(certificate) };
}

function launchHaproxy(config, port, servers) {
  const file = `${scratch()}/haproxy.cfg`;
  const onLoopback = config
    .replace("bind :8080", `bind 127.0.0.1:${port}`)
    .replace(/server-(\d):8080/g, (_, n) => `127.0.0.1:${servers[n - 1].port}`);
  writeFileSync(file, onLoopback);
  return launch(["haproxy", "-f", file]);
}

export async function startHaproxy(servers) {
  const proxy = new Client(await freePort());
  const haproxy = launchHaproxy(read("haproxy.cfg"), proxy.port, servers);
  await proxy.untilStatus("/healthz", 200);
  return Object.assign(proxy, { process: haproxy });
}

/** This makes the changes that the file's comments give, for TLS and for the prefix /bridge. */
export async function startHaproxyWithTlsAndPrefix(server) {
  const cwd = scratch();
  const port = await freePort();
  const certificate = makeCertificate(cwd);
  copyFileSync(`${cwd}/bridge.key`, `${certificate}.key`);
  const config = read("haproxy.cfg")
    .replace("bind :8080", `bind :8080 ssl crt ${certificate}`)
    .replaceAll("#http-request", "http-request");
  launchHaproxy(config, port, [server, server]);
  const curl = curlTo(port, certificate);
  curl("/bridge/healthz", "--retry", "5", "--retry-all-errors");
  return { port, certificate, curl };
}
