import numpy as np

from hotterms.support import buffers

SIZE = 100_000


def address(array):
    return array.__array_interface__["data"][0]


def test_memory_is_used_again_only_once_no_view_of_it_lives():
    with buffers.Recycler().in_use():
        view = buffers.shortened(buffers.empty("test", SIZE), 10)[2:]
        second = buffers.empty("test", SIZE)
        assert not np.shares_memory(view, second)
        second[:], first_byte = 7, address(second)
        del second
        third = buffers.empty("test", SIZE - 1)
        assert (address(third), len(third), third[-1]) == (first_byte, SIZE - 1, 7)
        assert len(buffers.empty("test", 9 * SIZE)) == 9 * SIZE


def test_without_a_recycler_an_array_is_an_ordinary_one():
    array = buffers.empty("test", SIZE)
    array[:3] = 1, 2, 3
    assert buffers.shortened(array, 3).tolist() == [1, 2, 3]
    assert array.nbytes == 24
