// Throw-away PostgreSQL clusters on loopback.
import { appendFileSync, chownSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { atExit, childrenOf, freePort, freeze, launch, output, scratch, until } from "./tools.js";

export const PASSWORD = "hunter2";

// PostgreSQL and PgBouncer refuse to run as root.
const idOf = (flag) => Number(output("id", [flag, "postgres"]));
export const owner = process.getuid() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {};

export function ownedScratch() {
  const directory = scratch();
  if (owner.uid) chownSync(directory, owner.uid, owner.gid);
  return directory;
}

export const urlOf = (...ports) =>
  `postgresql://game:${PASSWORD}@${ports.map((port) => `127.0.0.1:${port}`)}/postgres`;

export class Cluster {
  directory = ownedScratch();
  data = `${this.directory}/data`;
  #databases = 0;

  /** A new cluster or, given a primary, a standby of it. */
  static async create(primary) {
    const cluster = new Cluster();
    const { data, directory } = cluster;
    cluster.port = await freePort();
    cluster.url = urlOf(cluster.port);
    writeFileSync(`${directory}/password`, PASSWORD);
    if (primary) cluster.#run("pg_basebackup", "-d", primary.url, "-D", data, "-RN", "-c", "fast");
    else cluster.#run("initdb", "-NU", "game", "-A", "md5", "--pwfile", "password", data);
    appendFileSync(
      `${data}/postgresql.conf`,
      `port = ${cluster.port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n` +
        "lc_messages = 'C'\n",
    );
    atExit(() => {
      if (!existsSync(`${data}/postmaster.pid`)) return;
      cluster.thaw();
      cluster.stop("immediate");
    });
    cluster.start();
    return cluster;
  }

  /** A primary, and the synchronous standby that its commits wait for. */
  static async createPair() {
    const primary = await Cluster.create();
    const standby = await Cluster.create(primary);
    primary.configure("synchronous_standby_names = '*'");
    await until(() => primary.sql("SELECT sync_state FROM pg_stat_replication") === "sync");
    return [primary, standby];
  }

  #run(program, ...args) {
    return output(program, args, { ...owner, cwd: this.directory });
  }

  start() {
    this.#run("pg_ctl", "start", "-D", this.data, "-l", "log");
  }

  stop(mode) {
    this.#run("pg_ctl", "stop", "-D", this.data, "-m", mode);
  }

  promote() {
    this.#run("pg_ctl", "promote", "-D", this.data);
  }

  sql(statement, url = this.url) {
    return output("psql", [url, "-XAtqc", statement]);
  }

  /** Returns the new database's URL. */
  createDatabase() {
    this.#databases++;
    const name = `database_${this.#databases}`;
    this.sql(`CREATE DATABASE ${name}`);
    return this.url.replace(/postgres$/, name);
  }

  configure(setting) {
    this.sql(`ALTER SYSTEM SET ${setting}`);
    this.sql("SELECT pg_reload_conf()");
  }

  /** Runs a statement in a transaction that lasts until the returned function is called. */
  async hold(t, statement, url = this.url) {
    const session = launch(["psql", url, "-XAtq"]);
    const release = () => {
      session.child.stdin.end();
      return session.wait();
    };
    t.after(release);
    session.child.stdin.write(`BEGIN; ${statement}; SELECT 'held';\n`);
    await until(() => session.out.includes("held"));
    return release;
  }

  addExpiredGames(count, expiry) {
    this.sql(`INSERT INTO bridge_games SELECT gen_random_uuid(), 'playing', 0, 1, 0, ${expiry}, '',
      'UUU', false FROM generate_series(1, ${count})`);
  }

  /** The postmaster must have stopped first, or a backend that it is forking would go on. */
  async freeze() {
    await freeze(this.#postmaster);
    this.#signalChildren("SIGSTOP");
  }

  thaw() {
    this.#signalChildren("SIGCONT");
    process.kill(this.#postmaster, "SIGCONT");
  }

  get #postmaster() {
    return Number.parseInt(readFileSync(`${this.data}/postmaster.pid`, "utf8"), 10);
  }

  #signalChildren(name) {
    for (const child of childrenOf(this.#postmaster)) {
      try {
        process.kill(child, name);
      } catch {
        // It has just ended.
      }
    }
  }
}

/** In transaction mode. Returns its URL. */
export async function startPgbouncer(cluster) {
  const port = await freePort();
  const directory = ownedScratch();
  writeFileSync(`${directory}/users`, `"game" "${PASSWORD}"\n`);
  writeFileSync(
    `${directory}/pgbouncer.ini`,
    `[databases]\npostgres = host=127.0.0.1 port=${cluster.port}\n[pgbouncer]
listen_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = md5
auth_file = users\npool_mode = transaction\ndefault_pool_size = 4\nserver_login_retry = 1\n`,
  );
  launch(["pgbouncer", "pgbouncer.ini"], { cwd: directory, ...owner });
  return urlOf(port);
}
