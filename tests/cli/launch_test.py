"""`tenrill launch`, with shell scripts as the workers."""

import json
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import COMMAND, CommandTest

IS_SECOND = """echo "$TF_CONFIG" | grep -q '"index": 1'"""
# Prints the id of a process that it has started, and waits for that.
SLEEPER = "sleep 600 & echo $!; wait"


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Launch(CommandTest):
    def launch(self, count, script, *options, status=0):
        arguments = ["launch", "-n", str(count), *options, "--", "sh", "-c", script]
        return self.tenrill(*arguments, status=status, timeout=120)

    def started(self, script):
        command = [COMMAND, "launch", "-n", "2", "--", "sh", "-c", script]
        process = subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process, [int(process.stdout.readline().split()[-1]) for _ in range(2)]

    def assert_ended(self, pids):
        deadline = time.monotonic() + 60
        while any(map(is_running, pids)) and time.monotonic() < deadline:
            time.sleep(0.02)
        self.assertEqual(list(filter(is_running, pids)), [])

    def test_gives_each_worker_its_place(self):
        lines = sorted(self.launch(3, 'echo "$TF_CONFIG"').stdout.splitlines())
        configs = [json.loads(line.removeprefix(f"[worker {i}] ")) for i, line in enumerate(lines)]
        addresses = configs[0]["cluster"]["worker"]
        self.assertEqual(len(set(addresses)), 3)
        self.assertTrue(all(address.startswith("127.0.0.1:") for address in addresses))
        self.assertEqual(
            configs,
            [
                {"cluster": {"worker": addresses}, "task": {"type": "worker", "index": i}}
                for i in range(3)
            ],
        )

    def test_keeps_lines_whole_and_streams_apart(self):
        result = self.launch(2, "printf a; sleep 0.1; echo b; seq 50000; printf 'é {}' >&2")
        for i in range(2):
            prefix = f"[worker {i}] "
            own = [line for line in result.stdout.splitlines() if line.startswith(prefix)]
            self.assertEqual(own, [prefix + text for text in ["ab", *map(str, range(1, 50001))]])
        self.assertCountEqual(result.stderr.splitlines(), ["[worker 0] é {}", "[worker 1] é {}"])

    def test_passes_arguments_as_they_are(self):
        words = ["--help", "-n", "a b", "", "[1,2]", "--"]
        result = self.tenrill("launch", "-n", "1", "--", "printf", "<%s>", *words)
        self.assertEqual(result.stdout, "[worker 0] " + "".join(f"<{w}>" for w in words) + "\n")

    def test_stops_all_when_one_fails(self):
        fail = "until test -s pid; do sleep 0.02; done; exit 3"
        ignore = "trap '' TERM; sleep 600 & echo $! >pid; wait"
        result = self.launch(2, f"if {IS_SECOND}; then {fail}; fi; {ignore}", status=1)
        self.assertIn("worker 1 exited with status 3", result.stderr)
        self.assert_ended([int((self.folder / "pid").read_text())])
        self.assertIn("signal 9", self.launch(1, "kill -9 $$", status=1).stderr)

    def test_stops_all_when_it_is_interrupted(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            process, pids = self.started(SLEEPER)
            process.send_signal(number)
            self.assertEqual(process.wait(120), -number)
            self.assert_ended(pids)

    def test_leaves_no_worker_when_it_is_killed(self):
        process, pids = self.started("echo $$; exec sleep 600")
        process.kill()
        self.assert_ended(pids)

    def test_restarts(self):
        script = "echo >>tries; test $(wc -l <tries) -eq 3"
        self.assertIn("restart 2 of 5", self.launch(1, script, "--restarts", "5").stderr)
        self.launch(1, script, "--restarts", "1", status=1)
        self.assertEqual((self.folder / "tries").read_text(), "\n" * 5)

    def test_mistakes(self):
        self.assert_fails(["launch", "-n", "2", "--", "./absent"], "cannot run")
        self.assert_fails(["launch", "-n", "2", "true"], "after --", status=2)
        self.assert_fails(["launch", "-n", "0", "--", "true"], "--workers", status=2)
        self.assert_fails(["launch", "--", "true"], "--workers", status=2)


if __name__ == "__main__":
    unittest.main()
