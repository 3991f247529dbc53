"""A first run, which compiles, here with every index checked."""

import importlib.util
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


def varied_use():
    """Prints how many signatures each kernel ends with."""
    import numba
    import polars as pl
    import streams

    import hotterms
    from hotterms.options import Options
    from hotterms.pipeline import engines, ranking, sources
    from hotterms.support.cache import Cache
    from hotterms.text import recounting

    draw = random.Random(0)
    marks = [*"&#;<>[]@/:.-+'$%\" 1a月日电元回复第万·\u200b𠮷\U0010ffff", "&#x", "&#xFFFFF;", "www.", "http://", "//@"]
    noise = ["".join(draw.choices(marks, k=draw.randint(1, 9))) + draw.choice(marks[:13]) for _ in range(9000)]
    noise += [f"{text}。本条消息由社区助手自动转发请勿直接回复谢谢大家的配合" for text in noise]
    stream = streams.eventful(authors=True).post(streams.LAST, noise).plant("蓝莓星球", 12_000)
    rows = stream.post(streams.LAST, [f"{'长' * 3000}，罕见{i}" for i in range(3)]).frame()
    rows = rows.with_columns(count=1 + pl.int_range(pl.len()) % 2, side=pl.int_range(pl.len()) % 3)
    small = streams.eventful().frame()
    first = hotterms.rank(small)
    hotterms.rank(rows, copies=False, keep=["罕见", "山", "停水"], merge=["电影,音乐"], ignore=["天气"])
    hotterms.rank(rows, by="side", method="bayes")
    hotterms.rank(streams.log({"你": [1, 1]}, "text"), window="1d")
    hotterms.rank(streams.log({"!": [1, 1]}, "text"), window="1d")
    hotterms.timeline(small, start="2024-03-29", window="6h")
    for term in ("罕见", "消防", "抽奖", "停水"):
        hotterms.explain(rows, term)
    recounting.INDEXED_FROM, recounting.MOST_LOOKUPS = 0, sys.maxsize
    kept = engines.LocalEngine(sources.open_table(rows, Options()), Cache())
    for day in ("2024-03-28", "2024-03-29"):  # The second has new phrases to look up in the kept periods.
        ranking.rank(kept, Options(at=day))
    for text in noise[:1500]:  # Alone, so that the arrays have no room to spare.
        hotterms.text.kernels.symbols.fold_terms([text])
    assert hotterms.rank(small).to_dict() == first.to_dict()
    modules = [module for name, module in sys.modules.items() if name.startswith("hotterms.")]
    found = [(name, each) for module in modules for name, each in vars(module).items()]
    compiled = {name: each for name, each in found if isinstance(each, numba.core.registry.CPUDispatcher)}
    kernels = {name: len(each.signatures) for name, each in compiled.items()}
    loaded = [name for name, each in compiled.items() if each.stats.cache_hits and not each.stats.cache_misses]
    lean = "numba.np.arraymath" not in sys.modules
    print(json.dumps({"kernels": kernels, "loaded": loaded, "lean": lean, "rows": first.to_dict()["rows"]}))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds a copy of the package, which a test may change."""
    folder = tmp_path_factory.mktemp("kernels")
    package = Path(importlib.util.find_spec("hotterms").origin).parent
    shutil.copytree(package, folder / "hotterms", ignore=shutil.ignore_patterns("__pycache__"))
    return folder


@pytest.fixture(scope="module")
def first_run(folder):
    return run(folder)


def run(folder):
    paths = os.pathsep.join(map(str, (folder, Path(__file__).parents[1])))
    settings = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(folder / "cache"), "PYTHONPATH": paths}
    done = subprocess.run([sys.executable, __file__], env=os.environ | settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_each_kernel_is_compiled_once(first_run):
    assert len(first_run["kernels"]) > 5
    assert first_run["kernels"] == dict.fromkeys(first_run["kernels"], 1)


def test_a_first_run_equals_later_ones(first_run):
    import streams

    import hotterms

    assert first_run["rows"] == hotterms.rank(streams.eventful().frame()).to_dict()["rows"]


def test_a_second_run_loads_every_kernel_without_the_compiler(folder, first_run):
    """This and the next test fail if Numba changes what `jit._Cache` overrides."""
    second_run = run(folder)
    assert (first_run["loaded"], second_run["loaded"]) == ([], list(first_run["kernels"]))
    assert (first_run["lean"], second_run["lean"]) == (False, True)
    assert second_run["rows"] == first_run["rows"]


def test_a_change_to_a_helper_in_another_file_compiles_the_kernels_again(folder, first_run):
    (folder / "hotterms" / "text" / "kernels" / "scanning.py").touch()
    assert run(folder)["loaded"] == []


def test_the_kernels_read_no_memory_that_they_have_not_written():
    """glibc then fills fresh and freed memory with garbage."""
    tests = [str(Path(__file__).with_name(name)) for name in ("test_kernels.py", "test_symbols.py")]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests]
    done = subprocess.run(command, env=os.environ | {"MALLOC_PERTURB_": "165"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


if __name__ == "__main__":
    varied_use()
