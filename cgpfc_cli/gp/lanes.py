"""Sixteen float32 values that kernels handle as one number.

Arithmetic and comparisons work lane by lane, with plain numbers too; a comparison gives 1 or 0.
LLVM maps the lanes to whatever registers the processor has, and the results are the same on all.
For that, no product that needs rounding is fused with a sum, which some processors could not do.
A loop with many running sums takes only as many lanes as one register holds, and so spills less.
A few NumPy functions take lanes too, so that an operator of formulas is written only once.
Numba's own vectoriser would need fast-math for sums, and only vectorises innermost loops.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    overload,
    overload_method,
    register_model,
    type_callable,
)

Lanes = Any  # exists only inside kernels

# Of the processor that kernels are compiled for.
_, _, _FEATURES = cpu_target.target_context.codegen().magic_tuple()
_HAS = {name[1:] for name in _FEATURES.split(",") if name.startswith("+")}

WIDTH = 16
REGISTER = 16 if "avx512f" in _HAS else 8 if _HAS & {"avx", "avx2"} else 4  # lanes that one holds


class _LanesType(types.Type):
    def __init__(self, width: int) -> None:
        super().__init__(f"Lanes{width}")
        self.width = width


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.FloatType(), kind.width))


_LANES, _REGISTER = _LanesType(WIDTH), _LanesType(REGISTER)


def _integers(like: Any, value: int) -> Any:
    return ir.VectorType(ir.IntType(32), like.type.count)(value)


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any, lanes: _LanesType) -> Any:
    if kind == lanes:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(context.get_value_type(lanes)(None), number, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, _integers(first, 0))


def _lanes_among(kinds: Sequence[Any]) -> _LanesType | None:
    return next((kind for kind in kinds if isinstance(kind, _LanesType)), None)


def _lanewise(emit: Callable[..., Any], returns: Any = None, default: _LanesType = _LANES) -> Any:
    """A kernel function, from `emit(builder, *lanes)`, which writes its instructions."""

    @intrinsic
    def function(typing_context: Any, *kinds: Any) -> Any:
        lanes = _lanes_among(kinds) or default

        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = zip(cgutils.unpack_tuple(builder, packed[0]), kinds, strict=True)
            return emit(builder, *(_as_lanes(context, builder, *value, lanes) for value in values))

        return (returns or lanes)(types.StarArgTuple.from_types(kinds)), generate

    return function


def _builtin(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        floats = values[0].type
        kind = ir.FunctionType(floats, [floats] * len(values))
        full_name = f"llvm.{name}.v{floats.count}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, full_name), values)

    return emit


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(symbol, a, b), a.type)


def _choice(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, a, b), a, b)


def _where(builder: Any, condition: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("!=", condition, a.type(None)), a, b)


def _bits(builder: Any, values: Any) -> Any:
    return builder.bitcast(values, _integers(values, 0).type)


def _shifted_to_exponent(builder: Any, x: Any) -> Any:
    return builder.bitcast(builder.shl(_bits(builder, x), _integers(x, 23)), x.type)


def _exponent(builder: Any, x: Any) -> Any:
    biased = builder.lshr(_bits(builder, x), _integers(x, 23))
    return builder.sitofp(builder.sub(biased, _integers(x, 126)), x.type)


def _fraction(builder: Any, x: Any) -> Any:
    digits = builder.and_(_bits(builder, x), _integers(x, 2**23 - 1))
    return builder.bitcast(builder.or_(digits, _integers(x, 126 << 23)), x.type)


def _total(builder: Any, values: Any) -> Any:
    half = width = values.type.count
    while half := half // 2:
        partners = _integers(values, 0).type([lane ^ half for lane in range(width)])
        values = builder.fadd(values, builder.shuffle_vector(values, values, partners))
    return builder.extract_element(values, cgutils.int32_t(0))


def _interleaving(first: int) -> Callable[..., Any]:
    lanes = [first + lane // 2 + lane % 2 * WIDTH for lane in range(WIDTH)]
    return lambda builder, a, b: builder.shuffle_vector(a, b, _integers(a, 0).type(lanes))


def _overload_operator(symbol: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Numba's `overload` would compile a function for each pair of types."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        values, lanes = zip(operands, signature.args, strict=True), signature.return_type
        return emit(builder, *(_as_lanes(context, builder, *value, lanes) for value in values))

    type_callable(symbol)(lambda context: lambda a, b: _lanes_among((a, b)))
    for pair in (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType):
        lower_builtin(symbol, *pair)(generate)


_overload_operator(operator.add, ir.IRBuilder.fadd)
_overload_operator(operator.sub, ir.IRBuilder.fsub)
_overload_operator(operator.mul, ir.IRBuilder.fmul)
_overload_operator(operator.truediv, ir.IRBuilder.fdiv)
_overload_operator(operator.gt, _comparison(">"))
_overload_operator(operator.lt, _comparison("<"))
_overload_operator(operator.eq, _comparison("=="))

filled = _lanewise(lambda builder, value: value)
filled_register = _lanewise(lambda builder, value: value, default=_REGISTER)
where = _lanewise(_where)
lesser = _lanewise(_choice("<"))
greater = _lanewise(_choice(">"))
magnitude = _lanewise(_builtin("fabs"))
root = _lanewise(_builtin("sqrt"))
add_exact_product = _lanewise(_builtin("fmuladd"))  # fused or not, an exact product gives the same
shifted_to_exponent = _lanewise(_shifted_to_exponent)  # 2 ** (the lowest nine bits - 127)
interleave_low = _lanewise(_interleaving(0))  # a[0], b[0], a[1], b[1], ... b[7]
interleave_high = _lanewise(_interleaving(WIDTH // 2))
total = _lanewise(_total, returns=types.float32)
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
    return builder.gep(array.data, [position])


def _loading(lanes: _LanesType) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, floats = (
            _address(context, builder, signature, values),
            context.get_value_type(lanes),
        )
        return builder.load(builder.bitcast(address, floats.as_pointer()), align=4)

    return intrinsic(lambda typing_context, array, position: (lanes(array, position), generate))


def _store(typing_context: Any, array: Any, position: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values)
        builder.store(values[2], builder.bitcast(address, values[2].type.as_pointer()), align=4)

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
load = _loading(_LANES)  # load(array, position), from a flat float32 array, unchecked
load_register = _loading(_REGISTER)
store: Any = intrinsic(_store)  # store(array, position, lanes)
