"""Sixteen float32 values that kernels handle as one number.

Arithmetic and comparisons work lane by lane, with plain numbers too; a comparison gives 1 or 0.
LLVM maps the lanes to whatever registers the processor has, and the results are the same on all.
Numba's own vectoriser would need fast-math for sums, and only vectorises innermost loops.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 16
Lanes = Any  # exists only inside kernels

_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(32), WIDTH)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _FLOATS)


_LANES = _LanesType()


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _lanewise(emit: Callable[..., Any], returns: Any = _LANES) -> Any:
    """A kernel function, from `emit(builder, *lanes)`, which writes its instructions."""

    def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
        values = zip(cgutils.unpack_tuple(builder, packed[0]), signature.args[0], strict=True)
        return emit(builder, *(_as_lanes(context, builder, *value) for value in values))

    @intrinsic
    def function(typing_context: Any, *kinds: Any) -> Any:
        return returns(types.StarArgTuple.from_types(kinds)), generate

    return function


def _builtin(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS] * len(values))
        full_name = f"llvm.{name}.v{WIDTH}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, full_name), values)

    return emit


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(symbol, a, b), _FLOATS)


def _choice(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, a, b), a, b)


def _where(builder: Any, condition: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("!=", condition, _FLOATS(None)), a, b)


def _power_of_two(builder: Any, whole: Any) -> Any:
    biased = builder.add(builder.fptosi(whole, _INTEGERS), _INTEGERS([127] * WIDTH))
    return builder.bitcast(builder.shl(biased, _INTEGERS([23] * WIDTH)), _FLOATS)


def _total(builder: Any, values: Any) -> Any:
    for half in (8, 4, 2, 1):
        partners = _INTEGERS([lane ^ half for lane in range(WIDTH)])
        values = builder.fadd(values, builder.shuffle_vector(values, values, partners))
    return builder.extract_element(values, ir.IntType(32)(0))


def _interleaving(first: int) -> Callable[..., Any]:
    order = _INTEGERS([first + lane // 2 + lane % 2 * WIDTH for lane in range(WIDTH)])
    return lambda builder, a, b: builder.shuffle_vector(a, b, order)


def _overload_operator(symbol: Callable[..., Any], emit: Callable[..., Any]) -> None:
    function = _lanewise(emit)

    @overload(symbol, jit_options={"forceinline": True})
    def implementation(a, b):  # type: ignore[no-untyped-def]  # Numba compares the signatures
        return (lambda a, b: function(a, b)) if _LANES in (a, b) else None


_overload_operator(operator.add, ir.IRBuilder.fadd)
_overload_operator(operator.sub, ir.IRBuilder.fsub)
_overload_operator(operator.mul, ir.IRBuilder.fmul)
_overload_operator(operator.truediv, ir.IRBuilder.fdiv)
_overload_operator(operator.gt, _comparison(">"))
_overload_operator(operator.eq, _comparison("=="))

filled = _lanewise(lambda builder, value: value)
where = _lanewise(_where)
lesser = _lanewise(_choice("<"))
greater = _lanewise(_choice(">"))
magnitude = _lanewise(_builtin("fabs"))
root = _lanewise(_builtin("sqrt"))
rounded = _lanewise(_builtin("rint"))
multiply_add = _lanewise(_builtin("fma"))
power_of_two = _lanewise(_power_of_two)  # of whole numbers from -126 to 127
interleave_low = _lanewise(_interleaving(0))  # a[0], b[0], a[1], b[1], ... b[7]
interleave_high = _lanewise(_interleaving(WIDTH // 2))
total = _lanewise(_total, returns=types.float32)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    position = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(array.data, [position]), _FLOATS.as_pointer())


def _load(typing_context: Any, array: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _LANES(array, position), generate


def _store(typing_context: Any, array: Any, position: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(array, position, lanes), generate


load: Any = intrinsic(_load)  # load(array, position), from a flat float32 array, unchecked
store: Any = intrinsic(_store)  # store(array, position, lanes)
