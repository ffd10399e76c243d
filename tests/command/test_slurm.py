"""The job-array script under a private one-node Slurm, with a task killed and requeued."""

import os
import shutil
import signal
import socket
import subprocess
from pathlib import Path

from support import HALF, PROGRAM, PROJECT, CommandTest, contents, manifest, names, noise, wait_until

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Slurm(CommandTest):
    def serve(self, *command):
        daemon = subprocess.Popen(command, env=self.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(daemon.wait)
        self.addCleanup(daemon.terminate)

    def ask(self, *command):
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False).stdout.strip()

    def start_cluster(self):
        folder = Path.cwd()
        text = CONFIGURATION.format(host=socket.gethostname().split(".")[0], ports=[free_port(), free_port()], folder=folder)
        self.environment = os.environ | {"SLURM_CONF": str(self.put(folder / "slurm.conf", text.encode()))}
        self.put("munge.key", os.urandom(128)).chmod(0o600)
        files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        self.serve("munged", "--foreground", "--force", *(f"--{option}={folder}/munge.{end}" for option, end in files.items()))
        wait_until(Path("munge.socket").exists, 10)
        self.serve("slurmctld", "-D")
        self.serve("slurmd", "-D")
        wait_until(lambda: self.ask("sinfo", "--noheader", "--format=%T") == "idle", 30)

    def test_a_killed_task_is_requeued_and_resumes(self):
        if not os.environ.get("TEXFLOW_TEST_SLURM") or os.geteuid() != 0 or not shutil.which("slurmctld"):
            self.skipTest("needs TEXFLOW_TEST_SLURM=1, root, and the slurmctld, slurmd and slurm-client packages")
        content = self.put("in/0.png", noise((1200, 900))).read_bytes()
        for i in range(1, 150):
            self.put(f"in/{i}.png", content)
        self.texflow("run", "in", "-o", "expected", "-p", HALF)
        self.start_cluster()

        # The wrapper lets this test find the process of a task.
        self.put("wrapper", f'#!/bin/sh\necho $$ > task-$SLURM_ARRAY_TASK_ID.pid\nexec "{PROGRAM}" "$@"\n'.encode()).chmod(0o755)
        self.environment["TEXFLOW"] = "./wrapper"
        job = self.ask("sbatch", "--parsable", "--array=0-2", "--cpus-per-task=1", PROJECT / "apps/texflow/slurm-array.sh",
                       "lists", "in", "-o", "out", "-p", HALF)
        first = Path("lists/shard-0-of-3.jsonl")
        wait_until(lambda: first.exists() and first.read_text().count("\n") >= 3)
        os.kill(int(Path("task-0.pid").read_text()), signal.SIGKILL)
        wait_until(lambda: "FAILED" in self.ask("scontrol", "show", "job", f"{job}_0"))
        self.ask("scontrol", "requeue", f"{job}_0")
        self.ask("scontrol", "update", f"JobId={job}_0", "StartTime=now")
        wait_until(lambda: self.ask("scontrol", "show", "job", job).count("JobState=COMPLETED") == 3, 300)

        self.assertEqual({line["status"] for line in manifest(first)}, {"up_to_date", "ok"})
        self.assertEqual(sum(len(manifest(f"lists/{name}")) for name in names("lists")), 150)
        self.assertTrue(contents("out") == contents("expected"))
