"""Sixteen float32 values that kernels handle as one number.

Arithmetic and comparisons work lane by lane, with plain numbers too; a comparison gives 1 or 0.
LLVM maps the lanes to whatever registers the processor has, and the results are the same on all.
A few NumPy functions take lanes too, so that an operator of formulas is written only once.
Numba's own vectoriser would need fast-math for sums, and only vectorises innermost loops.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, overload, overload_method, register_model

WIDTH = 16
Lanes = Any  # exists only inside kernels

_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(32), WIDTH)
_DOUBLES = ir.VectorType(ir.DoubleType(), WIDTH)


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


def _shifted_to_exponent(builder: Any, values: Any) -> Any:
    bits = builder.shl(builder.bitcast(values, _INTEGERS), _INTEGERS([23] * WIDTH))
    return builder.bitcast(bits, _FLOATS)


def _exponent(builder: Any, positive: Any) -> Any:
    biased = builder.lshr(builder.bitcast(positive, _INTEGERS), _INTEGERS([23] * WIDTH))
    return builder.sitofp(builder.sub(biased, _INTEGERS([126] * WIDTH)), _FLOATS)


def _fraction(builder: Any, positive: Any) -> Any:
    digits = builder.and_(builder.bitcast(positive, _INTEGERS), _INTEGERS([2**23 - 1] * WIDTH))
    return builder.bitcast(builder.or_(digits, _INTEGERS([126 << 23] * WIDTH)), _FLOATS)


def _fused_in_float64(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, rounded once. Without the instruction, LLVM would call a function for each lane.

    The product is exact in float64. Rounding the sum twice can only go wrong where the first
    rounding lands halfway between two float32 values, so those rare cases go to LLVM.
    """

    def masked(integers: Any, mask: int) -> Any:
        return builder.and_(integers, _INTEGERS([mask] * WIDTH))

    x, y, z = (builder.fpext(value, _DOUBLES) for value in (a, b, c))
    wide = builder.fadd(builder.fmul(x, y), z)
    quick, start = builder.fptrunc(wide, _FLOATS), builder.block
    low = builder.trunc(builder.bitcast(wide, ir.VectorType(ir.IntType(64), WIDTH)), _INTEGERS)
    halfway = builder.icmp_unsigned("==", masked(low, 2**29 - 1), _INTEGERS([2**28] * WIDTH))
    # Subnormal numbers have their halfway points elsewhere.
    size = builder.sub(masked(builder.bitcast(quick, _INTEGERS), 2**31 - 1), _INTEGERS([1] * WIDTH))
    tiny = builder.icmp_unsigned("<", size, _INTEGERS([2**23] * WIDTH))
    doubts = builder.bitcast(builder.or_(halfway, tiny), ir.IntType(WIDTH))
    with builder.if_then(cgutils.is_not_null(builder, doubts), likely=False):
        careful, end = _builtin("fma")(builder, a, b, c), builder.block
    result = builder.phi(_FLOATS)
    result.add_incoming(quick, start)
    result.add_incoming(careful, end)
    return result


def _target() -> tuple[str, list[str]]:
    """The processor that kernels are compiled for, and its features."""
    triple, _, features = cpu_target.target_context.codegen().magic_tuple()
    return triple, features.split(",")


def _fused(builder: Any, *values: Any) -> Any:
    triple, features = _target()
    can_fuse = "+fma" in features or not triple.startswith("x86")
    return (_builtin("fma") if can_fuse else _fused_in_float64)(builder, *values)


def _fits_a_register(builder: Any, values: Any) -> Any:
    return ir.IntType(1)("+avx512f" in _target()[1])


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
_overload_operator(operator.lt, _comparison("<"))
_overload_operator(operator.eq, _comparison("=="))

filled = _lanewise(lambda builder, value: value)
where = _lanewise(_where)
lesser = _lanewise(_choice("<"))
greater = _lanewise(_choice(">"))
magnitude = _lanewise(_builtin("fabs"))
root = _lanewise(_builtin("sqrt"))
multiply_add = _lanewise(_fused)
add_exact_product = _lanewise(_builtin("fmuladd"))  # fused or not, an exact product gives the same
shifted_to_exponent = _lanewise(_shifted_to_exponent)  # 2 ** (the lowest nine bits - 127)
interleave_low = _lanewise(_interleaving(0))  # a[0], b[0], a[1], b[1], ... b[7]
interleave_high = _lanewise(_interleaving(WIDTH // 2))
total = _lanewise(_total, returns=types.float32)
fits_a_register = _lanewise(_fits_a_register, returns=types.boolean)
_exponents, _fractions = _lanewise(_exponent), _lanewise(_fraction)


def _frexp(x: Lanes) -> tuple[Lanes, Lanes]:
    """For positive, finite lanes only."""
    subnormal = x < 2.0**-126
    normal = where(subnormal, x * 2.0**24, x)
    return _fractions(normal), _exponents(normal) - subnormal * 24


_INLINED = {"jit_options": {"forceinline": True}}
overload(np.frexp, strict=False, **_INLINED)(lambda x: _frexp if x == _LANES else None)
overload(np.abs, **_INLINED)(lambda x: (lambda x: magnitude(x)) if x == _LANES else None)
overload(np.sqrt, **_INLINED)(lambda x: (lambda x: root(x)) if x == _LANES else None)
overload(np.where, **_INLINED)(
    lambda x, a, b: (lambda x, a, b: where(x, a, b)) if x == _LANES else None
)
overload_method(_LanesType, "astype", **_INLINED)(lambda x, float32: lambda x, float32: x)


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


def _prefetch(typing_context: Any, array: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, values), cgutils.voidptr_t)
        to_read, all_caches, data = map(cgutils.int32_t, (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, to_read, all_caches, data])

    return types.void(array, position), generate


prefetch: Any = intrinsic(_prefetch)  # prefetch(array, position), of any flat array; only a hint
load: Any = intrinsic(_load)  # load(array, position), from a flat float32 array, unchecked
store: Any = intrinsic(_store)  # store(array, position, lanes)
