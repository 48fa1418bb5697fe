"""Clusters of real processes on loopback: how they start, fail and resume.

usage: cluster_test.py CLUSTER_TASK [TEST...]
"""

import contextlib
import json
import os
import random
import signal
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = sys.argv.pop(1)
TIMEOUT = 6
# Only against a hang. How soon an error comes is for the benchmark to show.
PATIENCE = 120


def free_addresses(count):
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [f"127.0.0.1:{each.getsockname()[1]}" for each in held]


def tf_config(addresses, index):
    return json.dumps(
        {"cluster": {"worker": addresses}, "task": {"type": "worker", "index": index}}
    )


def listening_addresses(process):
    """As /proc/net writes them: the host in hexadecimal, and the port."""
    own = set()
    for path in Path(f"/proc/{process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            own.add(str(path.readlink()))
    tables = [path for path in map(Path, ("/proc/net/tcp", "/proc/net/tcp6")) if path.exists()]
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    return [row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in own]


def tell(processes, line):
    for process in processes:
        process.stdin.write(line + "\n")
        process.stdin.flush()


def answers(processes):
    return [process.stdout.readline().strip() for process in processes]


class ClusterTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, config, *arguments, program=(PROGRAM,), **variables):
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            [*program, *arguments],
            env=os.environ | {"TF_CONFIG": config} | {k: str(v) for k, v in variables.items()},
            **{"stdin": pipe, "stdout": pipe, "stderr": pipe, "text": True},
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def start_all(self, count, *arguments, **variables):
        self.addresses = free_addresses(count)
        return [
            self.start(tf_config(self.addresses, i), *arguments, **variables) for i in range(count)
        ]

    def joined(self, count, **variables):
        workers = self.start_all(count, "obey", **variables)
        self.assertEqual(answers(workers), ["joined"] * count)
        return workers

    def title(self, index):
        return f"/job:worker/task:{index} ({self.addresses[index]})"

    def assert_fails(self, process, *parts):
        errors = process.communicate(timeout=PATIENCE)[1]
        self.assertEqual(process.returncode, 1, errors)
        for part in parts:
            self.assertIn(part, errors[errors.index("failed: ") :])

    def output_of(self, process):
        output, errors = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, 0, errors)
        return output


class Starting(ClusterTest):
    def test_nothing_listens_without_a_cluster(self):
        for config in ("", "{}", tf_config(free_addresses(1), 0)):
            alone = self.start(config, "obey")
            tell([alone], "traced")
            self.assertEqual(answers([alone, alone]), ["joined", "1"])
            self.assertEqual(listening_addresses(alone), [])

    def test_a_worker_listens_on_its_address_alone_and_ends_on_sigterm(self):
        workers = self.joined(2)
        for worker, address in zip(workers, self.addresses, strict=True):
            port = int(address.split(":")[1])
            (listening,) = listening_addresses(worker)
            self.assertRegex(listening, f"^(0{{16}}FFFF0000)?0100007F:{port:04X}$")
        workers[1].terminate()
        self.assertEqual(workers[1].wait(PATIENCE), -signal.SIGTERM)

    def test_a_chief_comes_first_and_an_evaluator_stays_out(self):
        chief, worker, evaluator = free_addresses(3)
        cluster = {"worker": [worker], "chief": [chief], "evaluator": [evaluator]}
        tasks = [
            self.start(json.dumps({"cluster": cluster, "task": {"type": job, "index": 0}}), "obey")
            for job in cluster
        ]
        tell(tasks, "eager")
        outputs = [self.output_of(task) for task in tasks]
        self.assertEqual(outputs, ["joined\n3\n", "joined\n3\n", "joined\n1\n"])

    def test_a_malformed_config(self):
        self.assert_fails(self.start('{"cluster": ', "obey"), "TF_CONFIG", "not JSON")

    def test_a_port_in_use(self):
        taken = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        port = taken.getsockname()[1]
        config = tf_config([f"127.0.0.1:{port}", *free_addresses(1)], 0)
        for part in ("obey", "serve", "remote"):
            self.assert_fails(self.start(config, part), f"port {port}: the port is in use")

    def test_a_name_that_is_loopback_here_among_other_addresses(self):
        own, other = (address.split(":")[1] for address in free_addresses(2))
        config = tf_config([f"localhost:{own}", f"0.0.0.0:{other}"], 0)
        self.assert_fails(self.start(config, "obey"), "loopback", "listen_on")

    def test_a_task_that_never_starts(self):
        for index, part in ((0, "obey"), (1, "obey"), (0, "remote")):
            self.addresses = free_addresses(2)
            task = self.start(tf_config(self.addresses, index), part, TEST_JOIN_TIMEOUT=1)
            self.assert_fails(task, self.title(1 - index), "did not start to listen within 1 s")


class Losing(ClusterTest):
    def working(self, call):
        workers = self.joined(3, TEST_TIMEOUT=TIMEOUT)
        tell(workers, call)
        self.assertEqual(answers(workers), ["6"] * 3)
        return workers

    def assert_others_fail(self, workers, lost, call, *parts):
        others = workers[:lost] + workers[lost + 1 :]
        tell(others, call)
        for worker in others:
            self.assert_fails(worker, self.title(lost), *parts)

    def test_a_dead_worker_or_chief(self):
        for lost, call in ((2, "eager"), (0, "traced")):
            workers = self.working(call)
            workers[lost].kill()
            self.assert_others_fail(workers, lost, call, "no answer")

    def test_a_stopped_worker_or_chief(self):
        for lost, call in ((1, "traced"), (0, "eager")):
            workers = self.working(call)
            workers[lost].send_signal(signal.SIGSTOP)
            self.assert_others_fail(workers, lost, call, "no answer")

    def test_a_worker_that_dies_while_the_chief_waits_needs_no_timeout(self):
        chief, other = self.joined(2, TEST_TIMEOUT=10 * PATIENCE)
        tell([chief, other], "average")
        self.assertEqual(answers([chief, other]), ["3", "3"])
        tell([chief], "average")
        time.sleep(0.5)
        other.kill()
        self.assert_fails(chief, self.title(1), "no answer")

    def test_a_callback_that_throws(self):
        chief, other = self.joined(2, TEST_TIMEOUT=10 * PATIENCE)
        tell([chief, other], "fit")
        self.assert_fails(other, self.title(0), "out of paper")

    def test_a_worker_that_is_busy_elsewhere(self):
        self.assert_others_fail(self.working("traced"), 1, "traced", "did not come")

    def test_a_worker_that_throws(self):
        workers = self.working("traced")
        tell([workers[1]], "throw")
        self.assert_others_fail(workers, 1, "traced", "out of patience")


class Remote(ClusterTest):
    def connected(self):
        self.addresses = free_addresses(2)
        server = self.start(tf_config(self.addresses, 1), "serve")
        client = self.start(tf_config(self.addresses, 0), "remote", TEST_TIMEOUT=TIMEOUT)
        there = "/job:worker/replica:0/task:1/device:CPU:0"
        self.assertEqual(answers([client, client]), [there, there])
        for number, total in ((1, 4), (10, 44)):
            tell([client], str(number))
            self.assertEqual(answers([client]), [f"/device:CPU:0 {there} {there} {total}"])
        return client, server

    def test_runs_ops_and_functions_there(self):
        client, server = self.connected()
        for process in (client, server):
            (listening,) = listening_addresses(process)
            self.assertIn("0100007F:", listening)
        self.assertEqual(self.output_of(client), "")

    def test_a_dead_or_stopped_server(self):
        for number in (signal.SIGKILL, signal.SIGSTOP):
            client, server = self.connected()
            server.send_signal(number)
            time.sleep(0.2)
            tell([client], "1")
            self.assert_fails(client, "Mul: no answer", self.title(1))


class Mistakes(ClusterTest):
    def test_workers_that_differ(self):
        cases = {
            "units": ("models differ", "float32[4]", "float32[3]"),
            "activation": ("outputs for the same weights",),
            "optimizer": ("models differ", "Adam", "SGD"),
            "loss": ("models differ", "the loss"),
            "epochs": ("options of fit differ", "epochs 2"),
            "rows": ("data differ", "3 batches", "data_is_sharded"),
            "labels": ("data differ", "labels"),
            "sample_weight": ("data differ", "sample weights"),
            "penalty": ("losses for the same weights",),
            "delta": ("losses for the same weights",),
            "weights": ("weights differ", "synchronize"),
            "rate": ("weights differ",),
        }
        for what, parts in cases.items():
            with self.subTest(what):
                for worker in self.start_all(2, "differ", what):
                    self.assert_fails(worker, self.title(1), *parts)
        for worker in self.start_all(2, "differ", "nothing"):
            self.output_of(worker)


class Training(ClusterTest):
    def start_training(self, name):
        """Each worker has a folder of its own, as on machines that share no disk."""
        self.addresses = free_addresses(2)
        return [
            self.start(
                tf_config(self.addresses, i),
                *("train", self.folder / name / str(i)),
                TEST_TIMEOUT=TIMEOUT * 3,
            )
            for i in range(2)
        ]


class Writing(Training):
    def test_only_the_chief_writes_and_prints(self):
        chief, other = map(self.output_of, self.start_training("run"))
        self.assertIn("Epoch 12/12", chief)
        self.assertRegex(other, r"\A(-?0x\S+\n){8}\Z")
        self.assertTrue(chief.endswith(other))
        self.assertEqual([path.name for path in (self.folder / "run").iterdir()], ["0"])
        self.assertLessEqual(
            {"board", "exported", "final", "kept", "log.csv", "model.keras"},
            {path.name for path in (self.folder / "run/0").iterdir()},
        )


class Kills(Training):
    def test_ends_as_if_left_alone_after_ten(self):
        expected = [self.output_of(worker) for worker in self.start_training("alone")][1]
        chance = random.Random(1)
        for step in sorted(chance.sample(range(10, 220), 10)):
            workers = self.start_training("killed")
            lost = chance.randrange(2)
            next(
                line
                for line in workers[lost].stderr
                if line.startswith("step ") and int(line[5:]) >= step
            )
            time.sleep(chance.uniform(0, 0.01))
            workers[lost].kill()
            self.assert_fails(workers[1 - lost], "no answer", self.title(lost))
        chief, other = map(self.output_of, self.start_training("killed"))
        self.assertIn("Resuming after", chief)
        self.assertEqual(other, expected)
        self.assertTrue(chief.endswith(expected))
        logs = [(self.folder / name / "0/log.csv").read_text() for name in ("alone", "killed")]
        self.assertEqual(*logs)


class PythonPeer(ClusterTest):
    def test_all_reduce_with_either_as_the_chief(self):
        python = (sys.executable, Path(__file__).with_name("python_worker.py"))
        for ours in (0, 1):
            addresses = free_addresses(2)
            workers = [
                self.start(tf_config(addresses, ours), "python"),
                self.start(tf_config(addresses, 1 - ours), program=python),
            ]
            self.assertEqual(answers(workers * 2), ["10", "10", "100", "100"])


if __name__ == "__main__":
    unittest.main()
