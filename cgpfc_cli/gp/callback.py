"""A call from a kernel back to Python, which is how a user's code joins the search.

Nothing is compiled for that code, so one cached kernel serves every user. Unlike a ctypes
callback, this lets an exception or Ctrl-C pass up through the kernel.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _call_python(typing_context: Any, address: Any, numbers: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        arguments = [
            python.long_from_ssize_t(context.cast(builder, value, kind, types.intp))
            for value, kind in zip(cgutils.unpack_tuple(builder, values[1]), numbers, strict=True)
        ]
        result = python.call_function_objargs(builder.inttoptr(values[0], python.pyobj), arguments)
        for reference in [*arguments, result]:
            python.decref(reference)
        python.gil_release(lock)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)

    return types.void(address, numbers), generate


# call_python(id(function), whole_numbers). The kernel's caller must keep the function alive.
call_python: Any = intrinsic(_call_python)
