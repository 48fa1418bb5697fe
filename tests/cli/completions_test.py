"""Each shell completes commands, options and files when Tab is typed at its prompt."""

import os
import pty
import select
import subprocess
import unittest
from pathlib import Path

from harness import COMMAND, CommandTest

SCRIPTS = Path(__file__).parents[2] / "packaging/completions"
SHELLS = {
    "bash": (["bash", "--norc", "-i"], f"source '{SCRIPTS}/tenrill.bash'"),
    "zsh": (["zsh", "-fi"], f"fpath=('{SCRIPTS}' $fpath); autoload compinit; compinit -uD"),
    "fish": (["fish", "--no-config", "-i"], f"source '{SCRIPTS}/tenrill.fish'"),
}


class CompletionsTest(CommandTest):
    def typed_into(self, command, keys):
        """What an interactive shell shows until it exits."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        environment = os.environ | {
            "PATH": f"{Path(COMMAND).parent}:{os.environ['PATH']}",
            "HOME": str(self.folder),
            "TERM": "vt100",
        }
        shell = subprocess.Popen(
            ["setsid", "--ctty", "--wait", *command],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            cwd=self.folder,
            env=environment,
        )
        self.addCleanup(shell.kill)
        self.addCleanup(os.close, theirs)
        os.write(ours, keys.encode())
        shown = b""
        while shell.poll() is None:
            if select.select([ours], [], [], 0.05)[0]:
                shown += os.read(ours, 4096)
        return shown.decode(errors="replace")

    def test_completes_a_whole_command(self):
        (self.folder / "my_model.keras").touch()
        for name, (command, set_up) in SHELLS.items():
            with self.subTest(name):
                # Ctrl-A goes to the start of the line, which is then echoed instead of run.
                keys = f"{set_up}\ntenrill ben\t--expl\tmy_m\t\x01echo >{name}.txt \nexit\n"
                shown = self.typed_into(command, keys)
                line = (self.folder / f"{name}.txt").read_text()
                self.assertEqual(line, "tenrill bench --explain my_model.keras\n", shown)

    def test_lists_nothing_for_an_unknown_command(self):
        self.assertEqual(self.tenrill("__complete", "nonsense").stdout, "")


if __name__ == "__main__":
    unittest.main()
