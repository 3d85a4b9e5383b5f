"""Times `ask` beside an earlier checkout, taking turns at each question, and counts the answers that differ.

    python benchmarks/beside_earlier.py EARLIER_CHECKOUT HOME QUESTIONS.jsonl

It asks in copies of the library, with no chat model: the same evidence costs a model the same time.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path


def asker(stack, checkout, home):
    copy = shutil.copytree(home, Path(stack.enter_context(tempfile.TemporaryDirectory()), "home"))
    command = [sys.executable, "-m", "wellread", "ask", "--batch", "-", "--model", "none", "--home", copy]
    env = os.environ | {"PYTHONPATH": str(Path(checkout, "src").absolute())}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = stack.enter_context(subprocess.Popen(command, env=env, **pipes))

    def ask(line):
        print(line, file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())

    return ask


if __name__ == "__main__":
    earlier, home, questions = sys.argv[1:]
    lines = Path(questions).read_text(encoding="utf-8").splitlines()
    seconds, differing = [0.0, 0.0], 0
    with ExitStack() as stack:
        askers = [asker(stack, each, home) for each in (earlier, Path(__file__).parent.parent)]
        for ask in askers:
            ask(json.dumps({"text": "What is it for?"}))
        for at, line in enumerate(lines):
            answers = {which: askers[which](line) for which in (at % 2, 1 - at % 2)}
            differing += answers[0]["text"] != answers[1]["text"]
            seconds = [total + answers[which]["usage"]["seconds"] for which, total in enumerate(seconds)]
    then, now = (total / len(lines) for total in seconds)
    print(f"{now:.3f} s against {then:.3f} s, or {now / then:.2f}; {differing} of {len(lines)} differ")
