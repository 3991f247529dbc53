"""How kernels are compiled.

Kernels allocate nothing: their callers pass every array in. That lets them run without reference counts,
and be loaded from the cache without Numba's runtime.

Three things here are private to Numba, which is why its version has an upper bound. `_Cache` and the flag `_nrt`,
which it needs, take 0.2 s off every run; `prefetch` takes a tenth off a large one. tests/text/test_jit.py fails if
any of them changes.
"""

import functools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import caching, cgutils, event
from numba.extending import intrinsic, register_jitable

from hotterms.model.messages import Message
from hotterms.support import progress

Function = TypeVar("Function", bound=Callable[..., Any])

_FLAGS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Cache(caching.FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba first imports all that it can compile, SciPy included."""
        return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """Numba looks at the kernel's own file only, and would miss a change to a helper in another."""
        return super()._index_key(sig, codegen), _last_change()  # type: ignore[no-untyped-call]


@functools.cache
def _last_change() -> float:
    return max((path.stat().st_mtime for path in Path(__file__).parents[1].glob("*/*.py")), default=0)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, from any number of threads."""
    compiled: Any = numba.njit(function, nogil=True, **_FLAGS)
    with suppress(RuntimeError):  # No folder is writable, so each process compiles for itself.
        compiled._cache = _Cache(function)  # type: ignore[no-untyped-call]
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Let kernels call a function. It stays plain Python for other callers."""
    return register_jitable(forceinline=True, **_FLAGS)(function)


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])

    return numba.void(array, index), generate


prefetch: Any = intrinsic(_prefetch)
"""Start loading `array[index]`, so that a hash table larger than the CPU's cache does not stall a loop."""


@functools.cache
def _announce(kept: bool) -> None:
    progress.say(Message("text.compiling" if kept else "text.compiling_again"), important=True)


class _Announcer(event.Listener):
    def on_start(self, started: Any) -> None:
        compiled = started.data["dispatcher"]
        if compiled.py_func.__module__.startswith("hotterms") and compiled.targetoptions.get("nogil"):
            _announce(isinstance(compiled._cache, _Cache))

    def on_end(self, _: Any) -> None:
        pass


event.register("numba:compile", _Announcer())  # type: ignore[no-untyped-call]
