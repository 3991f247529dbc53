"""Worker processes either work or say why not."""

import multiprocessing
import subprocess
import sys

import pytest
from streams import searches

SCRIPT = """
import multiprocessing, sys
import hotterms

def work(call):
    try:
        return eval(call)
    except hotterms.Error as error:
        return str(error)

RANK = "hotterms.rank('log.csv').rows[0].term"
if __name__ == "__main__":
    method, first, *calls = sys.argv[1:]
    if first == "rank":
        work(RANK)
    with multiprocessing.get_context(method).Pool(1) as pool:
        print(*pool.map_async(work, [RANK, *calls]).get(60), sep="\\n")
"""
OTHERS = ["hotterms.timeline('log.csv')", "hotterms.explain('log.csv', 'q1')", "hotterms.Store('store').add('log.csv')"]


@pytest.mark.parametrize(
    ("method", "first", "calls", "said"),
    [
        ("fork", "rank", OTHERS, 'get_context("spawn")'),
        ("spawn", "rank", [], "eclipse"),
        ("fork", "nothing", [], "eclipse"),
    ],
)
def test_a_pool_never_hangs(method, first, calls, said, tmp_path):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip("This system does not fork.")
    searches().write_csv(tmp_path / "log.csv")
    (tmp_path / "run.py").write_text(SCRIPT)
    command = [sys.executable, "run.py", method, first, *calls]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.splitlines()
    assert [said in line for line in lines] == [True] * (1 + len(calls))
