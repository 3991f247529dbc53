from hotterms.support.cache import Cache


def test_the_least_recently_used_goes_first_and_what_cannot_fit_evicts_nothing():
    cache = Cache(10)
    cache.put("a", 1, 4)
    cache.put("b", 2, 4)
    cache.get("a")
    cache.put("c", 3, 4)
    cache.put("d", 4, 11)
    assert [cache.get(key) for key in "abcd"] == [1, None, 3, None]
