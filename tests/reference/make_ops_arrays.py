"""Creation, reductions, sorting, shape changes, joining, splitting, gather and scatter."""

import functools
import warnings

import numpy as np
import tensorflow as tf
from op_cases import bfloat16, case, raises, refuses, rng, sample, write

warnings.simplefilter("ignore")
FEW = [np.float32, np.int32]
ORDERED = [*FEW, np.float64, np.float16, np.int8, np.int64, np.uint8, np.uint32, np.uint64, bool]
NUMBERS = [*ORDERED, np.complex64]
EVERY = [*NUMBERS, bfloat16, np.uint16, object]
SHAPES = [(), (0,), (3,), (2, 0, 3), (2, 3)]
ODD = np.float32([[1, np.nan, 3, np.nan], [-np.inf] * 4, [0, -0.0, 0, -1], [2, np.inf, 2, -np.nan]])


def check(name, function, inputs, /, **parameters):
    """Whatever `function(*inputs, **parameters)` does: give a result, or raise for a bad value."""
    try:
        expected = function(*inputs, **parameters)
    except (ValueError, IndexError, ZeroDivisionError, tf.errors.InvalidArgumentError):
        refuses(name, inputs, "", **parameters)
    else:
        case(name, inputs, expected, **parameters)


def each(names, function, shapes, variants, dtypes=EVERY):
    """Every variant on every shape, and then the first of each for every dtype."""
    for name in names.split():
        for shape in shapes:
            for parameters in variants:
                check(name, function, [sample(shape, dtypes[0])], **parameters)
        for dtype in dtypes[1:]:
            check(name, function, [sample(shapes[0], dtype)], **variants[0])


# Creation
for i, dtype in enumerate(EVERY[:-1]):
    shape = SHAPES[-1 - i % 5]
    x = sample(shape, dtype)
    for name in ["zeros", "ones"]:
        check(name, getattr(np, name), [], shape=shape, dtype=dtype)
        check(f"{name}_like", getattr(np, f"{name}_like"), [x])
    for name in ["full", "fill"]:
        case(name, [1], np.full(shape, 1, dtype), shape=shape, dtype=dtype)
    check("full_like", np.full_like, [x, 1])
    case("zeros/like", [x], np.zeros(shape, np.float32))
    case("eye/dtype", [], np.eye(3, dtype=dtype), rows=3, dtype=dtype)
    ids = np.int32([[0, 2], [-1, 3]])
    case("one_hot", [ids], tf.one_hot(ids, 3).numpy().astype(dtype), depth=3, axis=-1, dtype=dtype)
    for target in [bool, np.uint8, np.int64, np.float16, np.complex128]:
        x = sample((5,), dtype, 0, 3)
        case("cast", [x], x.astype(target), dtype=target)
    case("astype", [x], x.astype(np.float32), dtype=np.float32)
each("stop_gradient", lambda x: x, SHAPES, [{}], FEW)
case("cast", [np.complex64([1j, 0])], np.complex64([1j, 0]).astype(bool), dtype=bool)
case("cast", [np.float32([-1.7, 1.7])], np.float32([-1.7, 1.7]).astype(np.int8), dtype=np.int8)
refuses("cast", [sample((2,), object)], "to_number", dtype=np.int32)
case("zeros", [], tf.zeros([2], tf.string).numpy(), shape=(2,), dtype=object)
check("zeros_like", np.zeros_like, [sample((2, 3))], dtype=np.int8)
check("ones_like", np.ones_like, [sample((2, 3))], dtype=np.int8)
check("full_like", np.full_like, [sample((2, 3), np.int32), 0.5], dtype=np.float64)
for value in [2.5, 7, np.float32([1, 2, 3]), np.float32([1, 2])]:
    check("full", lambda v, shape: np.full(shape, v), [value], shape=(2, 3))
for shape in [(2, -1), (2**62, 4)]:
    check("zeros", np.zeros, [], shape=shape, dtype=np.int8)
refuses("full", [300], "300 does not fit uint8", shape=(2,), dtype=np.uint8)
for ends in [[5], [0], [-2], [2.5], [2, 6], [6, 2], [6, 2, -1], [0, 1, 0.1], [2, 6, -1], [1, 5, 0]]:
    check("arange", np.arange, ends)
for dtype in [np.float32, np.float16, np.uint8, np.int32]:
    check("arange", np.arange, [1, 9, 3], dtype=dtype)
    case("arange", [dtype(4)], np.arange(4, dtype=dtype))
case("arange", [np.float32(0), 500, 0.1], np.float32(np.arange(5000) * 0.1))
for ends in [[0, 2**62, 2**61 - 1], [2**60, 2**60 + 3], [0, 2**53 + 1, 2**53]]:
    case("arange", ends, np.array(range(*ends)))
refuses("arange", [-(2**63), 2**63 - 1, 2**62], "more than int64")
refuses("arange", [0, 1, 0.25], "0.25 does not fit", dtype=np.int32)
for name in ["linspace", "logspace"]:
    for num, endpoint in [(5, True), (4, False), (1, True), (0, True), (-1, True)]:
        check(name, getattr(np, name), [-1, 2], num=num, endpoint=endpoint)
    check(name, getattr(np, name), [np.float32(2), np.float32(0.5)], num=7, endpoint=True)
    check(name, getattr(np, name), [-1, 1.5], num=4, endpoint=True, dtype=np.int32)
case("logspace", [0, 9], 10 ** np.arange(10), num=10, endpoint=True, dtype=np.int64)
for name in ["eye", "tri"]:
    for rows, columns, k in [(3, None, 0), (2, 4, 1), (4, 2, -1), (0, 2, 0), (2, 2, 5)]:
        expected = getattr(np, name)(rows, columns, k, np.int8)
        case(name, [], expected, rows=rows, columns=columns, k=k, dtype=np.int8)
    refuses(name, [], "negative", rows=-1, k=0, dtype=np.int8)
DIAGONALS = [{"k": k} for k in [1, 0, -2, 7]]
for name in ["tril", "triu"]:
    each(name, getattr(np, name), [(3, 4), (2, 3, 2), (0, 2)], DIAGONALS, NUMBERS)
each("diag", np.diag, [(3,), (0,), (3, 4), (2, 2, 2)], DIAGONALS, NUMBERS)
each("diagonal", lambda x, k: np.linalg.diagonal(x, offset=k), [(2, 4, 3), (0, 2)], DIAGONALS)
for sizes in [[3], [2, 3], [2, 3, 4], [0, 2]]:
    for indexing in ["xy", "ij"]:
        check("meshgrid", np.meshgrid, [sample((n,)) for n in sizes], indexing=indexing)
for shape, axis in [((), 0), ((0,), -1), ((2, 3), 1), ((2, 3), 0)]:
    ids = sample(shape, np.uint8)
    case("one_hot", [ids], tf.one_hot(ids, 4, axis=axis), depth=4, axis=axis, dtype=np.float32)


# Reductions
def same_width(function):
    """NumPy's total, except that 32-bit integers keep their dtype."""

    def call(x, **options):
        result = function(np.float32(x) if x.dtype == np.float16 else x, **options)
        return result.astype(x.dtype) if x.dtype in [np.int32, np.uint32, np.float16] else result

    return call


def logsumexp(x, **options):
    return tf.reduce_logsumexp(x, **options).numpy()


AXES = [{"axis": -1}, {}, {"axis": (0, 2), "keepdims": True}, {"keepdims": True}, {"axis": ()}]
REDUCTIONS = {
    "sum": same_width(np.sum), "prod": same_width(np.prod), "mean": np.mean, "max": np.max,
    "min": np.min, "all": np.all, "any": np.any, "var": np.var, "std": np.std,
    "count_nonzero": lambda x, **options: np.int64(np.count_nonzero(x, **options)),
    "nansum": same_width(np.nansum), "nanmean": np.nanmean, "median": np.median,
}  # fmt: skip
for name, function in REDUCTIONS.items():
    dtypes = ORDERED if name in ["max", "min", "median"] else NUMBERS
    each(name, function, [(2, 3, 4)], AXES, dtypes)
    each(name, function, [(2, 0), (0, 3)], AXES[:1], dtypes[:1])
    check(name, function, [np.float32(3)])
    check(name, function, [ODD], axis=1)
    check(name, function, [ODD], axis=0)
    if name in ["sum", "prod", "mean", "max", "min", "all", "any"]:
        each(f"reduce_{name}", function, [(2, 3, 4)], AXES[:3], FEW)
each("logsumexp", logsumexp, [(2, 3, 4), (2, 0, 1)], AXES, [np.float32, np.float64])
check("logsumexp", logsumexp, [np.float32([[1000, 1000], [-np.inf, -np.inf]])], axis=1)
for name in ["var", "std"]:
    for ddof in [1, 5]:
        check(name, getattr(np, name), [sample((3, 4))], axis=0, ddof=ddof)
check("sum", np.sum, [np.full(1000, 200, np.uint8)])
check("sum", same_width(np.sum), [np.ones((5000, 2), np.float16)], axis=0)
check("mean", np.mean, [np.full(4, 2**31 - 1, np.int32)])
check("mean", np.mean, [sample((0,), np.complex64)])
check("max", np.max, [np.where(np.arange(1000) == 613, np.nan, sample((1000,)))])
x = sample((2, 3))
raises("sum", [x], lambda: x.sum(2), "axis 2 is out of range for rank 2", axis=2)
raises("sum", [x], lambda: x.sum((0, -2)), "axis 0 is repeated", axis=(0, -2))
raises("max", [x[:0]], lambda: x[:0].max(), "axis 0 of float32[0,3] is empty")
ONE_AXIS = [{"axis": 1}, {}, {"axis": -2, "keepdims": True}, {"keepdims": True}]
for name in ["argmax", "argmin"]:
    function = getattr(np, name)
    each(name, function, [(3, 9), (0, 2), (2, 3, 2)], ONE_AXIS, ORDERED)
    for axis in [None, 0, 1]:
        check(name, function, [ODD], axis=axis)
        check(name, function, [sample((70, 300), np.int32)], axis=axis)
for name in ["cumsum", "cumprod"]:
    function = same_width(getattr(np, name))
    each(name, function, [(2, 3), (0, 2)], [{"axis": -1}, {}, {"axis": 0}], NUMBERS)
    for options in [{"exclusive": True}, {"reverse": True}]:
        check(name, getattr(tf.math, name), [sample((3, 2))], axis=0, **options)
steps = [{"n": 1, "axis": -1}, {"n": 2, "axis": 0}, {"n": 0, "axis": 0}, {"n": 9, "axis": 1}]
each("diff", np.diff, [(4, 3), (0, 2)], steps, NUMBERS)


# Sorting and searching
def argsort(x, axis, descending=False):
    if not descending:
        return np.argsort(x, axis, kind="stable")
    return x.shape[axis] - 1 - np.flip(np.argsort(np.flip(x, axis), axis, kind="stable"), axis)


def top_k(x, k, axis):
    indices = np.take(argsort(x, axis, descending=True), range(k), axis)
    return np.take_along_axis(x, indices, axis), indices


def sort(x, axis, descending=False):
    return np.flip(np.sort(x, axis), axis) if descending else np.sort(x, axis)


ORDERS = [{"axis": -1}, {"axis": 0}, {"axis": 1, "descending": True}]
for name, function in [("sort", sort), ("argsort", argsort)]:
    each(name, function, [(3, 40), (2, 3, 4), (0, 2), (2, 1)], ORDERS, ORDERED)
    for options in ORDERS:
        check(name, function, [ODD], **options)
    check(name, function, [np.int64([0, 2**63 - 1, -(2**63), -1])], axis=0)
counts = [{"k": k, "axis": axis} for k, axis in [(2, -1), (1, 0), (0, 1), (10, 1)]]
each("top_k", top_k, [(3, 9)], counts, ORDERED)
check("top_k", top_k, [ODD], k=2, axis=1)
unique_all = functools.partial(np.unique, return_index=1, return_inverse=1, return_counts=1)
for x in [ODD, sample((0,)), *[sample((3, 5), dtype) for dtype in ORDERED]]:
    some = np.sort(x.ravel()[::2])
    for side in ["left", "right"]:
        check("searchsorted", np.searchsorted, [some, x], side=side)
    check("isin", np.isin, [x, some])
    check("unique", np.unique, [x])
    check("unique_all", unique_all, [x])
check("searchsorted", np.searchsorted, [np.float32([1, 2, 3]), 2], side="right")
check("searchsorted", np.searchsorted, [np.float32([]), np.float32([1])], side="left")
each("argwhere", np.argwhere, SHAPES[::-1], [{}], NUMBERS)
each("nonzero", np.nonzero, SHAPES[::-1], [{}], NUMBERS)
for x in [sample((9,), np.uint8), sample((9,), np.int64, 0), np.int32([]), np.int32([1, -1])]:
    for minlength in [0, 8]:
        check("bincount", np.bincount, [x], minlength=minlength)

# Shapes
each("shape", lambda x: np.int64(x.shape), SHAPES, [{}], FEW)
each("size", lambda x: np.int64(x.size), SHAPES, [{}], FEW)
x = sample((2, 3))
case("ensure_shape", [x], x, shape=(-1, 3))
raises("ensure_shape", [x], lambda: tf.ensure_shape(x, [None, 2]), "[?,2]", shape=(-1, 2))
targets = [{"shape": s} for s in [(3, -1), (6,), (0, -1), (-1, -1), (4, 0), (2**62, 8)]]
each("reshape", lambda x, shape: x.reshape(shape), [(2, 3), (0, 3)], targets)
case("reshape", [np.float32([2])], np.float32(2), shape=())
check("reshape/tensor", np.reshape, [x, np.int32([3, -1])])
each("flatten ravel", np.ravel, SHAPES[::-1], [{}], FEW)
each("squeeze", np.squeeze, [(1, 3, 1)], [{"axis": a} for a in [-1, (0, 2), (), 1]], FEW)
case("squeeze", [x[None, :, None]], x, needs_shape=True)
each("expand_dims", np.expand_dims, [(2, 3), ()], [{"axis": a} for a in [-1, (3, 0), 3]], FEW)
for name in ["atleast_1d", "atleast_2d"]:
    each(name, getattr(np, name), SHAPES, [{}], FEW)
targets = [{"shape": s} for s in [(2, 2, 3), (0, 3), (3,), (2, 2), (2, 1, 2, 1, 2, 2, 3)]]
each("broadcast_to", np.broadcast_to, [(1, 3), ()], targets)
check("broadcast_to", np.broadcast_to, [sample((2, 1, 2, 1, 2, 1, 2))], shape=(2, 3) * 3 + (2,))
case("broadcast_to/like", [x[0], x], np.broadcast_to(x[0], x.shape))
CUBES = [(2, 3, 4), (2, 0, 1)]
each("transpose", np.transpose, CUBES, [{}, {"axes": (1, -1, 0)}, {"axes": (1, 0)}])
PAIRS = [{"a": 0, "b": -1}, {"a": 2, "b": 1}, {"a": 1, "b": 1}, {"a": 3, "b": 0}]
each("swapaxes", lambda x, a, b: np.swapaxes(x, a, b), CUBES, PAIRS, FEW)
each("moveaxis", lambda x, a, b: np.moveaxis(x, a, b), CUBES, PAIRS, FEW)
each("flip", np.flip, [*CUBES, ()], [{}, {"axis": -1}, {"axis": (0, 1)}])
each("reverse", np.flip, CUBES, [{"axis": 1}], FEW)
for name in ["fliplr", "flipud"]:
    each(name, getattr(np, name), [*CUBES, (3,)], [{}], FEW)
each("rot90", np.rot90, CUBES, [{"k": k} for k in [1, 2, -1, 4]], FEW)
shifts = [{"shift": 1}, {"shift": -7, "axis": 1}, {"shift": 4, "axis": -1}]
each("roll", np.roll, CUBES, shifts)

# Joining and splitting
for name, function in [("concat", np.concat), ("concatenate", np.concat), ("stack", np.stack)]:
    for shapes in [[(2, 3)] * 3, [(2, 3), (0, 3)], [(2,)], [(), ()], []]:
        for axis in [0, -1]:
            inputs = [sample(shape) for shape in shapes]
            check(name, lambda *xs, axis, f=function: f(xs, axis), inputs, axis=axis)
    for dtype in EVERY:
        inputs = [sample((2, 3), dtype), sample((2, 3), dtype)]
        case(name, inputs, function(inputs, 1), axis=1)
refuses("concat", [x, np.int32(x)], "float32[2,3] and int32[2,3]", axis=0)
for name in ["hstack", "vstack", "column_stack"]:
    for shapes in [[(), ()], [(3,), (3,)], [(2, 3), (2, 3)], [(3,), (3, 3)]]:
        check(name, lambda *xs, f=name: getattr(np, f)(xs), [sample(shape) for shape in shapes])
for shape, axis, dtype in [((2, 3), 0, np.int8), ((2, 3), -1, object), ((2, 0), 0, np.float32)]:
    x = sample(shape, dtype)
    case("unstack", [x], np.unstack(x, axis=axis), axis=axis, needs_shape=True)
for name in ["split", "array_split"]:
    parts = [{"parts": n, "axis": axis} for n, axis in [(3, -1), (1, 0), (4, 1), (9, 0), (0, 0)]]
    each(
        name, lambda x, parts, axis, f=name: getattr(np, f)(x, parts, axis), [(2, 6), (0, 3)], parts
    )
cuts = [{"at": at, "axis": 1} for at in [(2, 3), (), (4, 1, -1, 9)]]
each("split_at", lambda x, at, axis: np.split(x, list(at), axis), [(2, 6), (0, 3)], cuts, FEW)
cuts = [{"sizes": s, "axis": -1} for s in [(2, 0, 4), (1, -1, 2), (2, 3), (7, -1), (-1, -1)]]
each("split_sizes", lambda x, sizes, axis: tf.split(x, list(sizes), axis), [(2, 6)], cuts, FEW)
tilings = [{"reps": r} for r in [(2, 3), (2,), (2, 1, 2, 2), (0, 1), (-1,)]]
each("tile", np.tile, [(2, 3), (), (2, 0, 2)], tilings)
repeats = [{"repeats": n, "axis": axis} for n, axis in [(2, -1), (3, None), (0, 0), (-1, 0)]]
each("repeat", np.repeat, [(2, 3), (1, 2, 2)], repeats, FEW)
for counts in [[2, 0, 1], [2], [0, 0, 0], [1, 2], [1, -1, 1]]:
    check("repeat/tensor", np.repeat, [sample((2, 3)), np.int32(counts)], axis=1)
for mode in ["constant", "edge", "reflect", "symmetric", "wrap"]:
    widths = [{"pad_width": w, "mode": mode} for w in [((1, 2), (0, 1)), ((7, 5),), ((-1, 0),)]]
    each("pad", np.pad, [(2, 3), (1, 4), (0, 2)], widths, NUMBERS if mode == "constant" else FEW)
x = sample((2, 3))
case("pad", [x, 2.5], np.pad(x, 1, constant_values=2.5), pad_width=(1, 1), mode="constant")
refuses("pad", [x, 2.5], "takes a value", pad_width=(1, 1), mode="edge")


# Gather and scatter
def at(indices):
    return tuple(np.moveaxis(indices, -1, 0))


def assigned(x, indices, updates):
    result = x.copy()
    result[at(indices)] = updates
    return result


def added(x, indices, updates):
    result = x.copy()
    np.add.at(result, at(indices), updates)
    return result


for i, dtype in enumerate(EVERY):
    x = sample((3, 4, 3), dtype)
    ids = sample([(5,), (2, 2), (), (0,)][i % 4], [np.int32, np.int8, np.uint64][i % 3], -3, 2)
    case("gather", [x, ids], np.take(x, ids, i % 3), axis=i % 3 - 3, batch_dims=0)
    check("take", np.take, [x, ids], axis=[None, 1][i % 2])
    ids = sample([(3, 2, 3), (1, 4, 1), (3, 0, 1)][i % 3], np.int64, -4, 3)
    check("take_along_axis", np.take_along_axis, [x, ids], axis=1)
    ids = sample([(9, 2), (2, 4, 1), (5, 3), (1,), (0, 2)][i % 5], np.int32, -3, 2)
    updates = sample(x[at(ids)].shape, dtype)
    case("gather_nd/depth", [x, ids], x[at(ids)], depth=ids.shape[-1])
    case(
        "tensor_scatter_nd_update",
        [x, ids, updates],
        assigned(x, ids, updates),
        depth=ids.shape[-1],
    )
    if dtype not in [bool, object]:
        case(
            "tensor_scatter_nd_add", [x, ids, updates], added(x, ids, updates), depth=ids.shape[-1]
        )
        expected = added(np.zeros_like(x), ids, updates)
        case("scatter_nd", [ids, updates], expected, shape=x.shape, depth=ids.shape[-1])
x = sample((3, 4, 3))
case("gather_nd", [x, np.int32([[2, 1]])], tf.gather_nd(x, [[2, 1]]), needs_shape=True)
refuses("gather_nd/depth", [x, np.int32([[0, 4]])], "axis 1 with size 4", depth=2)
for axis in [None, 2]:
    check("gather", tf.gather, [x, sample((3, 2), np.int32, 0, 2)], axis=axis, batch_dims=1)
for index in [4, -5]:
    ids = np.int32([index])
    message = f"index {index} is out of range for axis 1 with size 4"
    raises("take", [x, ids], lambda ids=ids: x.take(ids, 1), message, axis=1)
    refuses("gather", [x[:, :, :0], ids], message, axis=1, batch_dims=0)
    refuses("take_along_axis", [x, ids[None, None]], message, axis=1)
refuses("take", [x, np.uint64([2**64 - 1])], f"index {2**64 - 1} is out of range", axis=1)
refuses("unsorted_segment_sum", [x, np.uint64([0, 1, 2**64 - 1])], "out of range", num_segments=2)
check("take_along_axis", np.take_along_axis, [x[:1], sample((2, 4, 2), np.int32, 0, 2)], axis=-1)
for shape, axis in [((3,), 0), ((3, 4), 0), ((4, 3), 1), ((5,), 1)]:
    check("boolean_mask", tf.boolean_mask, [x, sample(shape, bool)], axis=axis)
for dtype in [*FEW, np.complex128]:
    for count in [4, 2]:
        inputs = [sample((6, 2), dtype), rng.permutation([0, 0, 3, -1, 1, 3])]
        check("unsorted_segment_sum", tf.math.unsorted_segment_sum, inputs, num_segments=count)
write()
