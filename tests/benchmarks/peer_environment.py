"""Runs a peer that has no wheel for our Python in `.venv-peers`, which `make benchmark` builds.

That environment may be an older Python, so the modules that it imports use no newer syntax.
"""

import os
import pickle
import subprocess
import sys
from functools import cache
from pathlib import Path

TESTS = Path(__file__).parents[1]
PYTHON = TESTS.parent / ".venv-peers/bin/python"


@cache
def _worker():
    command = [PYTHON, "-m", "benchmarks.peer_environment"]
    return subprocess.Popen(command, cwd=TESTS, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def call_there(function, *arguments):
    """function(*arguments), in the other environment. An ImportError means that it is absent."""
    if not PYTHON.exists():
        raise ImportError(f"there is no {PYTHON}")
    worker = _worker()
    pickle.dump((function, arguments), worker.stdin)
    worker.stdin.flush()
    result = pickle.load(worker.stdout)
    if isinstance(result, ImportError):
        raise result
    return result


def _serve():
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a peer prints is no reply
    while sys.stdin.buffer.peek(1):
        function, arguments = pickle.load(sys.stdin.buffer)
        try:
            result = function(*arguments)
        except ImportError as error:
            result = error
        pickle.dump(result, replies)
        replies.flush()


if __name__ == "__main__":
    _serve()
