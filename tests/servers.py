"""Real `hotterms serve` processes on loopback, and rows to feed them."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

import httpx

TOKEN = "a-token-for-tests-only"


def rows(day, **counts):
    return [
        {"time": f"2024-03-{day:02} {index % 24:02}:30", "term": term, "channel": "ab"[index % 2]}
        for term, count in counts.items()
        for index in range(count)
    ]


def searches():
    """Ten steady days; on the last, 停电 and spam surge."""
    steady = [row for day in range(1, 11) for row in rows(day, weather=60, news=40, 停电=1)]
    return steady + rows(10, 停电=79, spam=50)


def write(path, records):
    lines = [records[0].keys(), *(record.values() for record in records)]
    path.write_text("".join(",".join(line) + "\n" for line in lines), "utf-8")
    return path


def command(*arguments):
    return [sys.executable, "-m", "hotterms", *map(str, arguments)]


@contextmanager
def serving(*arguments, token=None):
    """A client of a new server. Afterwards its `log` is all that the server printed."""
    environment = os.environ | {"HOTTERMS_TOKEN": token or "", "PYTHONUTF8": "1"}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(command("serve", *arguments, "--port", 0), env=environment, **output) as process:
        try:
            log = ""
            while not (address := re.search(r"http://127\S+", log)):
                line = process.stdout.readline()
                assert line, log
                log += line
            with httpx.Client(base_url=address[0], timeout=60, trust_env=False) as client:
                client.process = process
                yield client
        finally:
            process.kill()
        client.log = log + process.stdout.read()
    assert "Traceback" not in client.log
