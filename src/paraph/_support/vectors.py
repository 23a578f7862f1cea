"""A SIMD vector for Numba kernels: `LANES` numbers that are computed on at once.

Numba's own loop vectoriser cannot keep a recurrence in registers or shift it between lanes.
These operations map onto LLVM's portable vectors, which it lowers to what the processor has.
Vectors also take `+`, `-`, `<` and `==`. Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numba.extending
from llvmlite import ir
from numba import types
from numba.core import cgutils

from paraph._support.compiling import inlined

LANES = 16

# These values exist only inside compiled code, so Python has no class for them.
Vector: TypeAlias = Any
_Definition: TypeAlias = tuple[Any, Callable[..., Any]]

_INDEX = ir.IntType(32)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"vector({dtype} x {LANES})")


class _VectorModel(numba.extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, LANES))


numba.extending.register_model(_VectorType)(_VectorModel)


def _intrinsic(definition: Callable[..., _Definition]) -> Callable[..., Any]:
    return cast(Callable[..., Any], numba.extending.intrinsic(definition))


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INDEX, LANES), order))


def _in_first_lane(builder: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, LANES), ir.Undefined)
    return builder.insert_element(empty, value, _INDEX(0))


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    vector = context.get_value_type(_VectorType(array_type.dtype))
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


@_intrinsic
def load(_: Any, array: Any, index: Any) -> _Definition:
    """`array[index : index + LANES]` of a contiguous array."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=1)

    return _VectorType(array.dtype)(array, types.intp), emit


@_intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> _Definition:
    """`array[index : index + LANES] = vector`."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=1)

    return types.none(array, types.intp, vector), emit


@_intrinsic
def splat(_: Any, value: Any) -> _Definition:
    """The same value in every lane."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = _in_first_lane(builder, values[0])
        return _shuffle(builder, first, first, [0] * LANES)

    return _VectorType(value)(value), emit


@_intrinsic
def shift_in(_: Any, value: Any, vector: Any) -> _Definition:
    """`[value, *vector[:-1]]`."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = _in_first_lane(builder, values[0])
        return _shuffle(builder, values[1], first, [LANES, *range(LANES - 1)])

    return vector(vector.dtype, vector), emit


@_intrinsic
def lane(_: Any, vector: Any, index: Any) -> _Definition:
    """`vector[index]`."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.extract_element(*values)

    return vector.dtype(vector, types.intp), emit


@_intrinsic
def lane_sum(_: Any, vector: Any) -> _Definition:
    """`sum(vector)`, by halves."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        total, half = values[0], LANES // 2
        while half:
            order = [(k + half) % LANES for k in range(LANES)]
            total, half = builder.fadd(total, _shuffle(builder, total, total, order)), half // 2
        return builder.extract_element(total, _INDEX(0))

    return vector.dtype(vector), emit


@_intrinsic
def where(_: Any, mask: Any, if_true: Any, if_false: Any) -> _Definition:
    """As `numpy.where`."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.select(*values)

    return if_true(mask, if_true, if_false), emit


@_intrinsic
def bits(_: Any, mask: Any) -> _Definition:
    """A comparison's result as an integer, with lane k in bit k."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.bitcast(values[0], ir.IntType(LANES))

    return types.Integer.from_bitwidth(LANES, signed=False)(mask), emit


@_intrinsic
def add_product(_: Any, total: Any, first: Any, second: Any) -> _Definition:
    """`total + first * second`, in one instruction where the processor has it."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = ir.FunctionType(values[0].type, [values[0].type] * 3)
        name = f"llvm.fmuladd.v{LANES}f{total.dtype.bitwidth}"
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(function, [values[1], values[2], values[0]])

    return total(total, first, second), emit


@inlined
def add_square(total: Vector, vector: Vector) -> Vector:
    return add_product(total, vector, vector)


def _define_operator(symbol: Any, emit: Callable[..., Any], result: Any = None) -> None:
    def typer(left: Any, right: Any) -> Any:
        if isinstance(left, _VectorType) and left == right:
            return _VectorType(result or left.dtype)
        return None

    numba.extending.type_callable(symbol)(lambda _: typer)
    numba.extending.lower_builtin(symbol, _VectorType, _VectorType)(
        lambda context, builder, _, values: emit(builder, *values)
    )


_define_operator(operator.add, ir.IRBuilder.fadd)
_define_operator(operator.sub, ir.IRBuilder.fsub)
_define_operator(operator.lt, lambda builder, a, b: builder.fcmp_ordered("<", a, b), types.bool_)
_define_operator(operator.eq, lambda builder, a, b: builder.fcmp_ordered("==", a, b), types.bool_)
