"""A real etcd, kube-apiserver and kube-controller-manager. A thread plays the scheduler's and the kubelet's parts."""

import json
import ssl
import subprocess
import threading
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime

import httpx

from tests.lab import need
from tests.lab.servers import answers, free_port, program

_TOKEN = "test-token"
_PATHS = {"Deployment": "deployments", "StatefulSet": "statefulsets", "DaemonSet": "daemonsets"}


class Cluster:
    def __init__(self, client, file):
        self.api, self.environment = client, {"KUBECONFIG": str(file)}
        self.fates = {}
        """For each app, what becomes of its new pods: `runs`, `crashes` or `hangs`."""
        self._seen = set()

    def add(self, kind, name, namespace="default", replicas=2):
        self.api.post("/api/v1/namespaces", json={"metadata": {"name": namespace}})
        containers = [{"name": "app", "image": "app", "env": [{"name": "PASSWORD", "value": "hunter2"}]}]
        pod = {"containers": containers, "terminationGracePeriodSeconds": 0, "tolerations": [{"operator": "Exists"}]}
        spec = {
            "selector": {"matchLabels": {"app": name}},
            "template": {"metadata": {"labels": {"app": name}}, "spec": pod},
        }
        spec |= {} if kind == "DaemonSet" else {"replicas": replicas}
        path = f"/apis/apps/v1/namespaces/{namespace}/{_PATHS[kind]}"
        self.api.post(path, json={"metadata": {"name": name}, "spec": spec}).raise_for_status()

    def pods(self, app):
        listed = self.api.get("/api/v1/pods", params={"labelSelector": f"app={app}"}).json()["items"]
        return {pod["metadata"]["uid"] for pod in listed}

    def kubelet(self, stopped):
        while not stopped.wait(0.1):
            with suppress(httpx.HTTPError):
                for pod in self.api.get("/api/v1/pods").json()["items"]:
                    if pod["metadata"]["uid"] not in self._seen:
                        self._run(pod["metadata"])

    def _run(self, pod):
        path, fate = (
            f"/api/v1/namespaces/{pod['namespace']}/pods/{pod['name']}",
            self.fates.get(pod["labels"]["app"], "runs"),
        )
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        container = {"name": "app", "image": "app", "imageID": "", "ready": fate == "runs", "restartCount": 0}
        container["state"] = {"running": {"startedAt": now}}
        if fate == "crashes":
            ended = {"exitCode": 137, "reason": "OOMKilled", "finishedAt": now}
            container |= {"state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": {"terminated": ended}}
        ready = {"type": "Ready", "status": str(fate == "runs"), "lastTransitionTime": now}
        status = {"phase": "Running", "conditions": [ready], "containerStatuses": [container]}
        self.api.post(f"{path}/binding", json={"metadata": {"name": pod["name"]}, "target": {"name": "node"}})
        patch = {"Content-Type": "application/merge-patch+json"}
        self.api.patch(f"{path}/status", json={"status": status}, headers=patch).raise_for_status()
        self._seen.add(pod["uid"])


@contextmanager
def cluster(folder):
    need("kubectl", "kubernetes-client (conda-forge)")
    store, peer, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    server, file = f"https://127.0.0.1:{port}", folder / "kubeconfig"
    subprocess.run([need("openssl", "openssl"), "genrsa", "-out", folder / "key"], check=True, capture_output=True)
    (folder / "tokens").write_text(f"{_TOKEN},admin,1,system:masters\n")
    access = {"clusters": [{"name": "lab", "cluster": {"server": server, "insecure-skip-tls-verify": True}}]}
    access |= {"users": [{"name": "lab", "user": {"token": _TOKEN}}], "current-context": "lab"}
    file.write_text(json.dumps(access | {"contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}]}))
    trusting = ssl.create_default_context()
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    options = {"verify": trusting, "headers": {"Authorization": f"Bearer {_TOKEN}"}}

    etcd = [need("etcd", "etcd (conda-forge)"), f"--data-dir={folder}/etcd", "--unsafe-no-fsync"]
    etcd += [f"--listen-client-urls={store}", f"--advertise-client-urls={store}", f"--listen-peer-urls={peer}"]
    etcd += [f"--initial-advertise-peer-urls={peer}", f"--initial-cluster=default={peer}"]
    api = [need("kube-apiserver", "kubernetes-server (conda-forge)"), f"--etcd-servers={store}", f"--cert-dir={folder}"]
    api += ["--bind-address=127.0.0.1", f"--secure-port={port}", f"--token-auth-file={folder}/tokens"]
    api += [f"--service-account-{name}-file={folder}/key" for name in ("key", "signing-key")]
    api += ["--service-account-issuer=lab", "--disable-admission-plugins=ServiceAccount"]
    api += ["--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"]
    controllers = [need("kube-controller-manager", "kubernetes-server (conda-forge)"), f"--kubeconfig={file}"]
    controllers += [
        "--controllers=deployment,replicaset,statefulset,daemonset",
        "--leader-elect=false",
        "--secure-port=0",
    ]
    with ExitStack() as stack:
        stack.enter_context(program(etcd, folder / "etcd.log", answers(f"{store}/health")))
        process = stack.enter_context(program(api, folder / "api.log", answers(f"{server}/readyz", **options)))
        stack.enter_context(program(controllers, folder / "controllers.log", lambda: True))
        started = Cluster(stack.enter_context(httpx.Client(base_url=server, trust_env=False, **options)), file)
        started.server = process
        started.api.post("/api/v1/nodes", json={"metadata": {"name": "node"}}).raise_for_status()
        stopped = threading.Event()
        kubelet = threading.Thread(target=started.kubelet, args=(stopped,))
        kubelet.start()
        stack.callback(kubelet.join)
        stack.callback(stopped.set)
        yield started
