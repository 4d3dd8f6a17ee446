// deploy/kubernetes.yaml on a real API server. There is no node, so no pod runs.
// Needs: openssl --conda etcd kube-apiserver kubectl
// Slow.
// Release build only.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import test from "node:test";
import { freePort, launch, output, scratch, until } from "../support/tools.js";

const cwd = scratch();
const port = await freePort();
const database = `http://127.0.0.1:${await freePort()}`;
output("openssl", ["genrsa", "-out", "accounts.key"], { cwd });
writeFileSync(`${cwd}/tokens`, "secret,admin,1,system:masters\n");

const etcdFlags = [
  `--listen-client-urls=${database}`,
  `--advertise-client-urls=${database}`,
  `--listen-peer-urls=http://127.0.0.1:${await freePort()}`,
];
launch(["etcd", ...etcdFlags], { cwd });
const serverFlags = [
  `--etcd-servers=${database}`,
  `--secure-port=${port}`,
  "--bind-address=127.0.0.1",
  "--advertise-address=127.0.0.1",
  "--endpoint-reconciler-type=none",
  "--cert-dir=.",
  "--token-auth-file=tokens",
  "--service-account-issuer=test",
  "--service-account-key-file=accounts.key",
  "--service-account-signing-key-file=accounts.key",
  "--service-cluster-ip-range=10.96.0.0/24",
];
launch(["kube-apiserver", ...serverFlags], { cwd });

function kubectl(words, input) {
  const access = [
    `--server=https://127.0.0.1:${port}`,
    "--certificate-authority=apiserver.crt",
    "--token=secret",
    "--warnings-as-errors",
  ];
  const env = { PATH: process.env.PATH, HOME: cwd };
  return output("kubectl", [...access, ...words], { cwd, env, input });
}

function hasNamespace() {
  try {
    return kubectl(["get", "namespace", "default"]);
  } catch {
    return false;
  }
}

const read = (name) => JSON.parse(kubectl(["get", name, "--output=json"]));

await until(hasNamespace, "the API server", 120);
const level = ["warn", "enforce"].map((mode) => `pod-security.kubernetes.io/${mode}=restricted`);
kubectl(["label", "namespace", "default", ...level]);
kubectl(["create", "serviceaccount", "default"]);

test("one apply makes all that it speaks of, with no warning, and a second changes nothing", () => {
  const apply = () => kubectl(["apply", "--filename", resolve("deploy/kubernetes.yaml")]);
  assert.equal(apply().match(/ created$/gm).length, 3);
  const { metadata: deployment, spec: wanted } = read("deployment/bridge-game");
  apply();
  assert.equal(read("deployment/bridge-game").metadata.generation, deployment.generation);

  const { metadata, spec } = wanted.template;
  const [container] = spec.containers;
  const service = read("service/bridge-game").spec;
  assert.equal(container.imagePullPolicy, "IfNotPresent");
  assert.deepEqual(service.selector, metadata.labels);
  assert.equal(service.ports[0].targetPort, container.ports[0].name);
  const claim = read(`persistentvolumeclaim/${spec.volumes[0].persistentVolumeClaim.claimName}`);
  assert.deepEqual(claim.spec.accessModes, ["ReadWriteOnce"]);
});

test("its pod is admitted at the restricted level", () => {
  const { spec } = read("deployment/bridge-game").spec.template;
  const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "one" }, spec };
  const create = () => kubectl(["create", "--filename=-"], JSON.stringify(pod));
  assert.equal(create(), "pod/one created");
  spec.securityContext = {};
  assert.throws(create, /violates PodSecurity/);
});

test("kubectl expose finds its port", () => {
  kubectl(["expose", "deployment", "bridge-game", "--name=exposed"]);
  assert.equal(read("service/exposed").spec.ports[0].port, 8080);
});
