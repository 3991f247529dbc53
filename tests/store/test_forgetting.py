import json
import random
import shutil
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner
from stores import ALWAYS, START, rows_of, terms_of

import hotterms
from hotterms import demo
from hotterms.board.editing import Edits
from hotterms.cli import main
from hotterms.options import Options
from hotterms.store import Overtaken, Store, transaction

SECRETS = ["mallory-77", "我的地址是槐树街九号", "secret-id", "hidden-shop"]


def posts(rows=60):
    """Every sixth is Mallory's."""
    return pl.DataFrame(
        {
            "time": START + timedelta(hours=n),
            "text": f"post {n}" if n % 6 else f"{SECRETS[1]} {n}",
            "user": f"u{n}" if n % 6 else SECRETS[0],
            "post_id": f"p{n}" if n % 6 else f"{SECRETS[2]}-{n}",
            "shop": "main" if n % 6 else SECRETS[3],
            "likes": n,
        }
        for n in range(rows)
    )


def traces(folder, secrets=SECRETS):
    """Those that any file holds: as they are, escaped as JSON, or compressed in Parquet."""
    contents = [path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()]
    contents += [pl.read_parquet(each).write_csv().encode() for each in contents if each.endswith(b"PAR1")]
    forms = {secret: (secret.encode(), json.dumps(secret)[1:-1].encode()) for secret in secrets}
    return [secret for secret in secrets if any(form in each for each in contents for form in forms[secret])]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def store(tmp_path):
    posts().write_csv(tmp_path / "posts.csv")
    store = Store(tmp_path / "store")
    store.add(tmp_path / "posts.csv", id="post_id", author="user")
    return store


@pytest.mark.parametrize(
    "choice",
    [{"author": SECRETS[0]}, {"where": f"shop={SECRETS[3]}"}, {"author": SECRETS[0], "where": ["likes>=0"]}],
)
def test_no_byte_stays_and_no_add_brings_a_row_back(store, tmp_path, choice):
    store.decide("block", author=SECRETS[0])
    assert traces(store) == SECRETS
    assert store.forget(**choice).rows == 10
    assert (traces(store), rows_of(store).height) == ([], 50)
    posts(62).with_columns(
        pl.col("likes") + ("where" not in choice or "shop" in choice["where"])
    ).reverse().write_parquet(tmp_path / "later.parquet")
    assert store.add(tmp_path / "posts.csv", restore=True).added == 0
    assert store.add(posts().with_columns(text=pl.lit("edited")), id="post_id").added == 0
    assert store.add(posts().filter(user=SECRETS[0])).added == 0
    assert traces(store) == []
    done = store.add(tmp_path / "later.parquet")
    assert (done.added, "forgotten" in [note.kind for note in done.notes]) == (2, True)
    # The new row of the forgotten author is stored, and still blocked.
    assert store.table(Options(), edited=True).between(ALWAYS).height == 51
    assert store.undo(SECRETS[0]).action == "block"


def test_decisions_lose_the_words_that_only_forgotten_rows_held_and_a_block_still_holds(store):
    store.decide("block", "槐树街")
    store.decide("block", "ＭＡＬＬＯＲＹ")
    store.decide("pin", "我的地址")
    store.decide("rename", "post", "街九号")
    store.decide("approve", "地址是")
    store.undo()
    kept = [store.decide("block", "never written"), store.decide("pin", "post"), store.decide("block", "main")]
    store.forget(author=SECRETS[0])
    assert traces(store, ["槐树街", "ＭＡＬＬＯＲＹ", "我的地址", "街九号", "地址是"]) == []
    made = store.decisions()
    assert ([bool(each.undone) for each in made[:5]], made[5:]) == ([False, False, True, True, True], kept)
    edits = Edits(made)
    blocked = [name for name in ("北槐树街口", "槐树", "Mallory 77", "mallorys") if edits.blocks(name)]
    assert (blocked, edits.pinned) == (["北槐树街口", "Mallory 77"], ["post"])
    assert store.undo("槐树街").id == 1
    assert not Edits(store.decisions()).blocks("槐树街")


def test_rows_that_only_look_like_forgotten_ones_are_added(tmp_path):
    def searches(*shops):
        return [{"time": "2024-03-01", "term": "tea", "shop": shop} for shop in shops]

    Store(tmp_path).add(searches("a", "b"))
    assert Store(tmp_path).forget(where="shop=a").rows == 1
    assert Store(tmp_path).add(searches("a", "c")).added == 1


def test_the_command_says_how_many_rows_it_takes(store):
    assert run("forget", store.folder, "--where", "time<=2024-03-01", "--dry-run").stdout == (
        "This takes 24 of the store's 60 rows.\n"
    )
    assert rows_of(store).height == 60
    result = run("forget", store.folder, "--where", "time<=2024-03-01", "--where", "likes>=20")
    assert (result.stderr, result.stdout) == ("This takes 4 of the store's 60 rows.\n", "Forgot 4 rows.\n")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ([], "Say which"),
        (["--author", " "], "Say which"),
        (["--where", "shpo=a"], "shpo"),
        (["--where", "shop!=x"], "--force"),
    ],
)
def test_a_mistake_takes_nothing(store, more, message):
    result = run("forget", store.folder, *more)
    assert (result.exit_code, message in result.stderr, rows_of(store).height) == (2, True, 60)


def test_a_damaged_file_stops_it_whole(store):
    store.files()[-1].write_bytes(b"spoiled")
    before = store.files()
    with pytest.raises(hotterms.Error, match="damaged"):
        store.forget(author=SECRETS[0])
    assert store.files() == before


def test_a_reader_that_hangs_on_keeps_no_bytes(store, monkeypatch):
    monkeypatch.setattr(transaction, "PATIENCE", 0.05)
    table = store.table(Options())
    store.forget(author=SECRETS[0])
    assert traces(store) == []
    with pytest.raises(Overtaken):
        table.between(ALWAYS)


def test_a_store_of_format_1(tmp_path):
    shutil.copytree(Path(__file__).parent / "format-1", tmp_path, dirs_exist_ok=True)
    store = Store(tmp_path / "store")
    assert store.decisions() == []
    assert store.forget(where="term=桂花").rows == 1
    assert store.add(tmp_path / "shops.csv").added == 0
    assert (traces(store, ["桂花"]), terms_of(store)) == ([], ["te", "tea"])


@pytest.mark.parametrize("elsewhere", [False, True])
def test_unsent_alerts_lose_what_is_forgotten_and_are_still_sent(tmp_path, elsewhere):
    """0.1.0 wrote the memory on the demo's comments, having delivered 云朵芋泥挞 and failed with 小程序闪退."""
    saved = Path(__file__).parents[1] / "alerts" / "memory-format-1.json"
    store, state = Store(tmp_path / "store"), ["--state", tmp_path / "state"] * elsewhere
    store.add(demo.comments().with_columns(cake=pl.col("text").str.contains("芋泥")))
    run("watch", store.folder, "--once", *state)
    (path,) = [each for each in tmp_path.rglob("*.json") if each.name != "format.json"]
    shutil.copy(saved, path)
    quote = json.loads(saved.read_bytes())["outbox"][0]["alert"]["examples"][0]
    store.forget(where=f"text='{quote}'")
    store.forget(where="cake=true")
    assert traces(store, [quote, "云朵芋泥挞"]) == []
    (alert,) = map(json.loads, run("watch", store.folder, "--once", *state).stdout.splitlines())
    assert (alert["term"], alert["examples"], traces(tmp_path, [quote, "云朵芋泥挞"])) == ("小程序闪退", [], [])


FORGETTER = """
import sys
from hotterms.store import Store
store = Store(sys.argv[1])
sys.stdin.readline()
for number in range(int(sys.argv[2]), 400):
    store.decide("block", f"word {number}")
    store.forget(author=f"<author {number}>")
    print(number, flush=True)
"""


def test_a_kill_leaves_all_or_nothing_and_the_next_write_finishes(tmp_path):
    rng, store, done = random.Random(1), Store(tmp_path), 0
    rows = [(START + timedelta(days=day), f"<text {n}>", f"<author {n}>") for n in range(400) for day in range(3)]
    store.add(pl.DataFrame(rows, schema=["time", "text", "author"], orient="row"))
    for _ in range(12):
        command = [sys.executable, "-c", FORGETTER, tmp_path, str(done)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            print(file=process.stdin, flush=True)
            first = process.stdout.readline()
            time.sleep(rng.uniform(0, 0.2))
            process.kill()
            done = int((first + process.stdout.read()).split()[-1]) + 1
        left = rows_of(store)["author"].value_counts()
        assert set(left["count"]) == {3}
        assert 400 - left.height in (done, done + 1)
        assert len(store.decisions()) in (done, done + 1)
        store.forget(author="nobody", dry_run=True)
        assert traces(store, [f"<{what} {n}>" for what in ("text", "author") for n in range(400 - left.height)]) == []
