// Runs a command with $TEST_STORE set to a throw-away PostgreSQL cluster.
import { spawnSync } from "node:child_process";
import { Cluster } from "./postgres.js";

const [program, ...args] = process.argv.slice(2);
const env = { ...process.env, TEST_STORE: (await Cluster.create()).url };
process.exit(spawnSync(program, args, { env, stdio: "inherit" }).status ?? 1);
