from hotterms.support.cache import Cache


def test_the_least_recently_used_goes_first_and_what_cannot_fit_evicts_nothing():
    cache = Cache(10)
    cache.put("a", 1, 4)
    cache.put("b", 2, 4)
    cache.get("a")
    cache.put("c", 3, 4)
    cache.put("d", 4, 11)
    assert [cache.get(key) for key in "abcd"] == [1, None, 3, None]


def test_what_many_runs_have_not_used_goes():
    cache = Cache()
    cache.put("history", 1, 100)
    for run in range(50):
        cache.begin_run()
        cache.put(run, "window", 1)
        assert cache.get("history") == 1
    assert (cache.get(0), cache.nbytes) == (None, 113)
