"""Products, linear algebra and Fourier transforms, by NumPy."""

import functools

import numpy as np
from op_cases import bfloat16, case, raises, refuses, sample, write

np.seterr(all="ignore")
la = np.linalg
INEXACT = {np.float32: 2e-4, np.float64: 1e-9, np.complex64: 2e-4}

for dtype in [np.float32, np.complex128, np.int8]:
    for shapes in [
        (3, 3),
        ((2, 3), 3),
        (3, (4, 3, 2)),
        ((2, 1, 2, 3), (4, 3, 2)),
        ((2, 0), (0, 3)),
    ]:
        a, b = (sample(shape, dtype) for shape in shapes)
        for name in ["matmul", "dot", "outer", "kron"]:
            case(name, [a, b], getattr(np, name)(a, b))
    a, b = sample((2, 3, 3), dtype), sample((2, 3, 3), dtype)
    case("matmul", [a, b], a.mT @ b, transpose=True)
    for left, right in [(a, b), (a[0], b[0]), (a[0, 0], b)]:
        case("matmul", [left, right], left @ right.mT, transpose_b=True)
    case("matmul", [a, b], a.mT @ b.mT, transpose=True, transpose_b=True)
    case("vdot", [a, b], np.vdot(a, b))
    case("inner", [a, b], np.inner(a, b))
    case("tensordot", [a, b], np.tensordot(a, b, ([0, -1], [0, 1])), a=[0, -1], b=[0, 1])
    case("tensordot/count", [a, b[0]], np.tensordot(a, b[0]))
    for equation, operands in [
        ("...ii", [a]),
        ("bij,bjK", [a, b]),
        ("...ij, ...jk, kl -> l...i", [a, b, a[0]]),
        ("bij,bjk->bik", [a[:1], b]),
        ("ij,jk", [a[0], b[0, :1]]),
        ("ii,...i,i->i...", [a[0, :1, :1], b[:, :, :1], b[0, 0]]),
        ("ij,ij->j", [a[0, :1], b[0, :0]]),
    ]:
        case("einsum", operands, np.einsum(equation, *operands), equation=equation, tolerance=1e-4)
    case("linalg::adjoint", [a], a.mT.conj())
    case("linalg::cross", [a, b[0, 0]], np.cross(a, b[0, 0]))
    case("linalg::cross", [a, b], np.cross(a, b, axis=1), axis=1)
    for k in [0, 1, -5]:
        case("linalg::trace", [a], la.trace(a, offset=k), k=k)
a = sample((2, 3))
for name in ["matmul", "dot"]:
    raises(name, [a, a], lambda f=name: getattr(np, f)(a, a), "float32[2,3]")
for equation in ["ijk", "ij->k", "ii", "i.j", "ij,jk", "ij->ii"]:
    raises("einsum", [a], lambda e=equation: np.einsum(e, a), "einsum", equation=equation)
for equation, operands, message in [
    ("ij,ij", [a, a[:, :2]], "'j' has size 3, but size 2"),
    ("ii,i", [a[:1], a[0]], "the axes 'i' of float32[1,3]"),
]:
    reference = functools.partial(np.einsum, equation, *operands)
    raises("einsum", operands, reference, message, equation=equation)
raises("matmul", [a, a[0, 0]], lambda: a @ a[0, 0], "rank 1 or more")
refuses("matmul", [a, a[0]], "to transpose", transpose_b=True)
refuses("matmul", [a, np.float64(a.T)], "use cast")
refuses("dot", [a > 0, a.T > 0], "expected numbers")
raises("vdot", [a, a[0]], lambda: np.vdot(a, a[0]), "differ in size")
raises("tensordot", [a, a], lambda: np.tensordot(a, a, (2, 0)), "axis 2", a=[2], b=[0])
raises("linalg::cross", [a.T, a], lambda: la.cross(a.T, a), "expected size 3")
raises("linalg::matrix_power", [a], lambda: la.matrix_power(a, 0), "square", n=0)
raises("linalg::norm", [a], lambda: la.norm(a, 3, (0, 1)), "ord of 3", ord=3, axis=(0, 1))
raises("linalg::norm", [a], lambda: la.norm(a, 1, (0, 0)), "repeated", ord=1, axis=(0, 0))
for order, axis in [(-np.inf, (0,)), (-1, (1, 0)), (-2, (0, 1))]:
    reference = functools.partial(la.norm, a[:0], order, axis)
    raises("linalg::norm", [a[:0]], reference, "empty", ord=order, axis=axis)
for name in ["qr", "svd", "svdvals", "pinv", "trace"]:
    raises(f"linalg::{name}", [a[0]], lambda f=name: getattr(la, f)(a[0]), "rank 2 or more", k=0)
square = np.eye(3, dtype=np.float32)
for name in ["solve", "lstsq", "solve_triangular", "cholesky_solve"]:
    raises(f"linalg::{name}", [square, a], lambda: la.solve(square, a), "has 3 rows")
raises("linalg::solve", [0 * square, a.T], lambda: la.solve(0 * square, a.T), "not invertible")
refuses("linalg::pinv", [a], "rtol of -1", rtol=-1)
for name in ["inv", "det", "qr", "svd", "eigh", "matrix_rank"]:
    refuses(f"linalg::{name}", [square.astype(bfloat16)], "expected float32")

# No finite answer may come of a matrix that has a NaN.
for row, column in [(0, 0), (4, 1), (1, 4)]:
    spoilt = np.stack([np.eye(5), np.eye(5)])
    spoilt[1, row, column] = np.nan
    case("linalg::det", [spoilt], np.array([1, np.nan]))
    case("linalg::slogdet", [spoilt], [np.array([1, np.nan]), np.array([0, np.nan])])
raises("linalg::matrix_rank", [spoilt], lambda: la.matrix_rank(spoilt), "NaN")
bright = np.full((3, 3), 200, np.uint8)
case("linalg::trace", [bright], la.trace(bright), k=0)
singular = np.ones((5, 5))
for name in ["det", "slogdet"]:
    case(f"linalg::{name}", [singular], getattr(la, name)(singular), no_slope="not invertible")

for shape in [(0, 0), (0, 2, 2)]:
    empty = sample(shape)
    for name in ["inv", "det", "slogdet", "cholesky", "eigvalsh", "svdvals", "pinv"]:
        case(f"linalg::{name}", [empty], getattr(la, name)(empty))
    case("linalg::solve", [empty, empty], la.solve(empty, empty))
    case("linalg::matrix_power", [empty], la.matrix_power(empty, 0), n=0)
case("linalg::qr/full", [a[:0].T], [a[:0].T, square], no_slope="arbitrary")

# A total of 16-bit floats stops growing early, unless it is kept in float32.
for dtype in [np.float16, bfloat16]:
    short = sample((2, 4096), dtype, 0.5, 1)
    wide = np.float32(short)
    case("matmul", [short, short], (wide @ wide.T).astype(dtype), transpose_b=True)
    case("matmul", [short[None], short], (wide[None] @ wide.T).astype(dtype), transpose_b=True)
    case("vdot", [short, short], np.vdot(wide, wide).astype(dtype))
    case("linalg::norm/all", [short], la.norm(wide).astype(dtype))
    for equation, count in [("ij,kj", 2), ("ji->j", 1)]:
        expected = np.einsum(equation, *[wide] * count).astype(dtype)
        case("einsum", [short] * count, expected, equation=equation)
    case("einsum", [short.T], wide.sum(1).astype(dtype), equation="ij->j")
    near = np.array([[17, 16, 15], [16, 15, 14]], dtype) * dtype(13 if dtype == np.float16 else 3)
    case("linalg::cross", list(near), np.cross(*np.float32(near)).astype(dtype))
    short, wide = short[:, :6].reshape(3, 2, 2), wide[:, :6].reshape(3, 2, 2)
    case("linalg::trace", [short], la.trace(wide).astype(dtype), k=0)
    for n in [0, 2]:
        case("linalg::matrix_power", [short], la.matrix_power(wide, n).astype(dtype), n=n)
    for name in ["fft", "rfft", "irfft"]:
        case(f"fft::{name}", [short], getattr(np.fft, name)(wide, axis=0), axis=0, norm="backward")
    case("fft::fftshift", [short], np.fft.fftshift(short))

for name in ["inv", "det", "cholesky", "eigvalsh", "eigvals"]:
    raises(f"linalg::{name}", [a], lambda f=name: getattr(la, f)(a), "square")
refuses("linalg::inv", [np.eye(2, dtype=np.int32)], "expected float32")
raises("linalg::inv", [np.zeros((2, 2))], lambda: la.inv(np.zeros((2, 2))), "not invertible")

for dtype, tolerance in INEXACT.items():

    def check(name, inputs, expected, tolerance=tolerance, **parameters):
        case(f"linalg::{name}", inputs, expected, tolerance=tolerance, **parameters)

    for shape in [(3, 3), (2, 3, 3)]:
        a = sample(shape, dtype, -1, 1) + 3 * np.eye(3, dtype=dtype)
        positive = a @ a.mT.conj()
        for name in ["inv", "det", "slogdet"]:
            check(name, [a], getattr(la, name)(a))
        check("cholesky", [positive], la.cholesky(positive), is_symmetric=True)
        check("eigvalsh", [positive], la.eigvalsh(positive))
        w, v = la.eigh(positive)
        check("eigh", [positive], [w, abs(v)])
        check("eig", [a], a.astype(np.result_type(dtype, np.complex64)))
        check("eigvals", [a], np.sort(abs(la.eigvals(a))))
        for n in [0, 1, 3, -2]:
            check("matrix_power", [a], la.matrix_power(a, n), n=n)
        for b in [sample(3, dtype), sample((4, 1, 3, 2), dtype)]:
            check("solve", [a, b], la.solve(a, b))
            check("solve_triangular", [a, b], la.solve(np.triu(a), b))
            check("solve_triangular/adjoint", [a, b], la.solve(np.tril(a).mT.conj(), b))
            check("cholesky_solve", [la.cholesky(positive), b], la.solve(positive, b))
    for a in [sample((4, 2), dtype), sample((2, 2, 3), dtype)]:
        check("qr", [a], [a, abs(la.qr(a).R)])
        identities = np.broadcast_to(np.eye(a.shape[-2], dtype=dtype), (a @ a.mT).shape)
        is_tall = a.shape[-2] > a.shape[-1] and a.dtype.kind == "f"
        check("qr/full", [a], [a, identities], no_slope="arbitrary" if is_tall else None)
        u, s, vh = la.svd(a, full_matrices=False)
        check("svd", [a], [a, s, abs(u), abs(vh)])
        check("svd/full", [a], [np.array(x.shape) for x in la.svd(a)])
        check("svdvals", [a], s)
        check("pinv", [a], la.pinv(a))
        check("norm/all", [a], la.norm(a))
        for order in [1, -2, 2, np.inf]:
            for axis in [(-1,), (1, 0)]:
                check("norm", [a], la.norm(a, order, axis), ord=order, axis=axis)
        for order in [0, 3, -np.inf]:
            check("norm", [a], la.norm(a, order, 0, True), ord=order, axis=[0], keepdims=True)
    a, b = np.array([[1, 2], [2, 4], [0, 0]], dtype), sample(3, dtype)
    check("matrix_rank", [a], np.int64(la.matrix_rank(a)))
    check("lstsq", [a, b], la.lstsq(a, b)[0])
    a = np.diag(np.array([4, 2, 0.1], dtype))
    check("matrix_rank", [a], np.int64(la.matrix_rank(a, rtol=0.1)), rtol=0.1)
    check("pinv", [a], la.pinv(a, rtol=0.1), rtol=0.1)
    check("lstsq", [a, b], la.lstsq(a, b, 0.1)[0], rtol=0.1)

    x = sample((3, 4, 5), dtype)
    for name in ["fft", "ifft", "irfft"] + ["rfft"] * np.isrealobj(x):
        for options in [
            {"axis": -1, "norm": "backward"},
            {"n": 7, "axis": 0, "norm": "ortho"},
            {"n": 2, "axis": 1, "norm": "forward"},
        ]:
            expected = getattr(np.fft, name)(x, **options)
            case(f"fft::{name}", [x], expected, tolerance=tolerance, **options)
        for many in [name + "2", name + "n"]:
            for options in [{}, {"s": [3, 6], "axes": [2, 0]}]:
                expected = getattr(np.fft, many)(x, **options)
                case(f"fft::{many}", [x], expected, tolerance=tolerance, **options)
    for name in ["fftshift", "ifftshift"]:
        case(f"fft::{name}", [x], getattr(np.fft, name)(x))
        case(f"fft::{name}", [x], getattr(np.fft, name)(x, [-1]), axes=[-1])
for options in [{"n": 0, "axis": 0, "norm": "ortho"}, {"axis": 0, "norm": "other"}]:
    raises("fft::fft", [x], lambda o=options: np.fft.fft(x, **o), "fft::fft", **options)
usual = {"axis": -1, "norm": "backward"}
for name in ["fft", "ifft", "rfft", "irfft"]:
    function = getattr(np.fft, name)
    for y, n in [(sample((0, 4)), None), (sample((2, 3), np.int32), 1), (sample((3,), bool), 5)]:
        case(f"fft::{name}", [y], function(y, n), n=n, **usual)
    for y, message in [(sample((2, 0)), "1 or more"), (sample(()), "out of range")]:
        raises(f"fft::{name}", [y], functools.partial(function, y), message, **usual)
raises("fft::rfft", [x], lambda: np.fft.rfft(x), "real numbers", **usual)
refuses("fft::fft", [sample((2,), object)], "expected numbers", **usual)
raises("fft::fft2", [x[0, 0]], lambda: np.fft.fft2(x[0, 0]), "out of range")
raises("fft::fftn", [x], lambda: np.fft.fftn(x, [2], [0, 1]), "1 lengths", s=[2], axes=[0, 1])
raises("fft::fftshift", [x], lambda: np.fft.fftshift(x, [3]), "axis 3", axes=[3])
refuses("fft::rfft", [sample((0, 4))], "at most", n=2**32 + 4, **usual)
case("fft::fftshift", [x[:0]], np.fft.fftshift(x[:0]))
raises("fft::fftfreq", [], lambda: np.fft.fftfreq(0), "1 or more", n=0)
for name in ["fftfreq", "rfftfreq"]:
    for n in [1, 4, 5]:
        case(f"fft::{name}", [], getattr(np.fft, name)(n, 0.1).astype(np.float32), n=n)
write()
