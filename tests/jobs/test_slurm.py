"""The sbatch example, under a real Slurm that has a network, a host name and processes of its own."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from program import PIXVET, ProgramTest, can_unshare

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parents[1] / "examples/slurm/pixvet.sbatch"

# Every task stalls at its last input, a pipe, until it is fed. So task 1 is running at the requeue.
REQUEUE = """
job=$(sbatch --parsable --array=0-2 "$@")
await() { until eval "$1"; do sleep 0.1; done; }
cat in/00.ppm > pipe0.ppm
await '[[ -e out/28.ppm && $(ls out | grep -c ^[0-9]) -ge 20 ]]'
sleep 1
stat -c '%n %i %y' out/* > before
scontrol requeue "${job}_1"
await '[[ $(squeue -h -j "${job}_1" -o %t) == PD ]]'
cat in/00.ppm > pipe1.ppm &
cat in/00.ppm > pipe2.ppm &
await '[[ -z $(squeue -h) ]]'
stat -c '%n %i %y' out/* > after
"""


class Slurm(ProgramTest):
    def setUp(self):
        if not all(map(shutil.which, ["slurmctld", "slurmd", "sbatch", "munged", "ip"])):
            self.skipTest("it needs: tools/setup --install slurmctld slurmd slurm-client munge iproute2")
        if os.geteuid() != 0 or not can_unshare("-nupf", "--mount-proc"):
            self.skipTest("it needs root, and namespaces")
        super().setUp()
        self.names = self.pictures(30)

    def in_cluster(self, script, *inputs):
        """The script gets the example and its arguments. Gives each task's log."""
        job = [EXAMPLE, *inputs, "-f", "invert", "-o", "out/{stem}.ppm"]
        result = subprocess.run(
            [HERE / "with-slurm", "timeout", "200", "bash", "-ec", script, "bash", *job],
            cwd=self.folder,
            env=os.environ | {"PATH": f"{Path(PIXVET).parent}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
        )
        logs = [log.read_text() for log in sorted(self.folder.glob("pixvet-*.log"))]
        self.assertEqual(result.returncode, 0, "\n".join([result.stdout, result.stderr, *logs]))
        return logs

    def test_three_tasks_process_each_input_exactly_once(self):
        logs = self.in_cluster('sbatch --wait --array=0-2 "$@" --explain', "in")
        done = [re.findall(r"^in/(\d+\.ppm), ", log, re.MULTILINE) for log in logs]
        self.assertEqual(done, [self.names[k::3] for k in range(3)])
        self.assert_inverted(self.names)

    def test_a_requeued_task_does_only_what_was_left(self):
        pipes = [f"pipe{k}.ppm" for k in range(3)]
        for pipe in pipes:
            os.mkfifo(self.folder / pipe)
        logs = self.in_cluster(REQUEUE, "in", *pipes)
        self.assertRegex(logs[1], r"(?s)REQUEUE.*shard 1/3: 1 written, 10 done before")
        before, after = (set((self.folder / name).read_text().splitlines()) for name in ["before", "after"])
        self.assertLess(before, after)
        for pipe in pipes:
            shutil.copy(self.folder / "in/00.ppm", self.folder / "in" / pipe)
        self.assert_inverted(self.names + pipes)
