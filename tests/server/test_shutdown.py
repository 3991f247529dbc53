import sys
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from filelock import FileLock
from servers import rows, searches, serving
from stores import terms_of


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a shutdown.")
def test_a_post_that_outlasts_the_grace_period_is_answered_truthfully(tmp_path):
    with serving(tmp_path) as client, ThreadPoolExecutor() as pool:
        client.post("/api/documents", json=searches())
        with FileLock(tmp_path / "_hotterms.lock"):  # Another writer holds the post up.
            answer = pool.submit(client.post, "/api/documents", json=rows(10, storm=7))
            assert not wait([answer], timeout=2).done
            client.process.terminate()
            assert any("timeout graceful shutdown exceeded" in line for line in client.process.stdout)
        assert answer.result().json()["added"] == 7
        client.process.wait(30)
    assert terms_of(tmp_path).count("storm") == 7
