"""Activations, convolutions, signals, random numbers, images, sounds and strings, by TensorFlow."""

from pathlib import Path

import numpy as np
import op_cases
import tensorflow as tf
from op_cases import bfloat16, refuses, sample, write

import keras


def case(name, inputs, expected, /, **parameters):
    op_cases.case(name, inputs, tf.nest.map_structure(np.asarray, expected), **parameters)


def activations(dtype):
    x = sample((2, 3, 4), dtype, -7, 7)
    tolerance = {bfloat16: None, np.float16: 1e-2, np.float32: 1e-5, np.float64: 1e-7}[dtype]
    for name in ["relu", "relu6", "leaky_relu", "elu", "selu", "gelu", "sigmoid", "silu"]:
        case(name, [x], getattr(tf.nn, name)(x), tolerance=tolerance)
    for name in ["log_sigmoid", "hard_sigmoid", "hard_silu", "mish", "softplus", "softsign"]:
        case(name, [x], getattr(keras.activations, name)(tf.constant(x)), tolerance=tolerance)
    case("gelu/tanh", [x], tf.nn.gelu(x, approximate=True), tolerance=tolerance)
    for name in ["softmax", "log_softmax"]:
        for axis in [0, -1]:
            case(name, [x], getattr(tf.nn, name)(x, axis), axis=axis, tolerance=tolerance)
        refuses(name, [x], "axis 3", axis=3)


def convolve(x, w, strides, padding, dilation, groups=1):
    """TensorFlow's plain convolution, which every CPU kernel has, made to stride and dilate."""
    n = x.ndim - 2
    spread = np.zeros([(k - 1) * dilation + 1 for k in w.shape[:n]] + list(w.shape[n:]), w.dtype)
    spread[(slice(None, None, dilation),) * n] = w
    parts = zip(tf.split(x, groups, -1), np.split(spread, groups, -1), strict=True)
    layout = {1: "NWC", 2: "NHWC", 3: "NDHWC"}[n]
    return tf.concat([tf.nn.convolution(a, b, strides, padding, layout) for a, b in parts], -1)


def windows(n, dtype):
    x = sample((2, *(6, 5, 7)[:n], 4), dtype, -1, 1)
    taps = (2, 3, 2)[:n]
    for stride, padding, dilation, groups in [
        (1, "VALID", 1, 1),
        (2, "SAME", 1, 2),
        (3, "SAME", 2, 1),
    ]:
        strides = [stride, 1, stride][:n]
        options = {"strides": strides, "padding": padding, "dilations": dilation, "groups": groups}
        w = sample((*taps, 4 // groups, 6), dtype, -1, 1)
        with tf.GradientTape() as tape:
            tape.watch(source := tf.constant(x))
            y = convolve(source, w, strides, padding, dilation, groups)
        case(f"conv{n}d", [x, w], y, **options)
        back = tape.gradient(y, source, y)
        size = x.shape[1:-1]
        case(f"conv{n}d_transpose", [y.numpy(), w], back, size=size, tolerance=1e-4, **options)
        if n < 3:
            w = sample((*taps, 4, 2), dtype, -1, 1)
            y = convolve(x, w.reshape(*taps, 1, 8), strides, padding, dilation, 4)
            case(f"depthwise_conv{n}d", [x, w], y, **options)
        for name in [f"max_pool{n}d", f"avg_pool{n}d"] * (dtype == np.float32):
            y = getattr(tf.nn, name)(x, list(taps), strides, padding)
            case(name, [x], y, window=taps, **options)
    options = {"strides": [1], "padding": "valid", "dilations": 1, "groups": 1}
    refuses(f"conv{n}d", [x[0], w], "expected rank", **options)
    refuses(f"conv{n}d", [x, sample((*taps, 2, 2), dtype)], "channels", **options)
    refuses(f"conv{n}d", [x, sample((7,) * n + (4, 1), dtype)], "too short", **options)
    refuses(f"max_pool{n}d", [x.astype(np.float32)], "too short", window=[7], **options)
    if n == 2:
        w = sample((3, 3, 4, 4), dtype, -1, 1)
        case("conv2d/counts", [x, w], tf.nn.conv2d(x, w, 1, [[0, 0], [1, 2], [0, 1], [0, 0]]))
        y = keras.ops.conv_transpose(x, w, 2)
        case("conv2d_transpose/default", [x, w], y)


def signals(dtype):
    x, near = sample((2, 21), dtype), {"tolerance": 1e-4}
    for length, step in [(8, 4), (5, 3), (4, 6)]:
        sizes = {"length": length, "step": step}
        for pad in [False, True]:
            frames = tf.signal.frame(x, length, step, pad, 1)
            case("signal::frame", [x], frames, pad=pad, **sizes)
        y = tf.signal.overlap_and_add(frames, step)
        case("signal::overlap_and_add", [frames.numpy()], y, **sizes)
        spectra = tf.signal.stft(x, length, step)
        case("signal::stft", [x], spectra, **sizes, **near)
        y = tf.signal.inverse_stft(spectra, length, step)
        case("signal::inverse_stft", [spectra.numpy()], y, **sizes, **near)
        for name in ["hann_window", "hamming_window"]:
            y = getattr(tf.signal, name)(length, dtype=tf.as_dtype(dtype))
            case(f"signal::{name}", [], y, dtype=dtype, **sizes)
        inverse = tf.signal.inverse_stft_window_fn(step, tf.signal.hamming_window)
        case("signal::inverse_stft_window", [y.numpy()], inverse(length, y.dtype), **sizes)
        symmetric = tf.signal.hann_window(length, False, y.dtype)
        case("signal::hann_window", [], symmetric, dtype=dtype, symmetric=True, **sizes)
        hamming = {"fft_length": 11, "window_fn": tf.signal.hamming_window}
        spectra = tf.signal.stft(x, length, step, pad_end=True, **hamming)
        case("signal::stft/window", [x, y.numpy()], spectra, **sizes, **near)
        back = tf.signal.inverse_stft(spectra, length, step, **hamming)
        case("signal::inverse_stft/window", [spectra.numpy(), y.numpy()], back, **sizes, **near)
    refuses("signal::stft/window", [x, x[0]], "got the window", **sizes)
    refuses("signal::stft", [x.astype(bfloat16)], "float32 or float64", **sizes)
    refuses("signal::inverse_stft", [x], "complex", **sizes)
    case("signal::stft", [x[:, :3]], tf.signal.stft(x[:, :3], length, step), **sizes)
    y = tf.signal.linear_to_mel_weight_matrix(dtype=tf.as_dtype(dtype))
    case("signal::linear_to_mel_weight_matrix", [], y, dtype=dtype, **near)
    refuses("signal::frame", [x], "frame_step", length=2, step=0)


def random(shape, real, integer):
    seed, r = np.array([3, -7], integer), tf.random
    floats, ints = {"shape": shape, "dtype": real}, {"shape": shape, "dtype": integer}
    case("random::uniform", [seed], r.stateless_uniform(shape, seed, -1, 3, real), **floats)
    for name in ["normal", "truncated_normal"]:
        y = getattr(r, f"stateless_{name}")(shape, seed, 1, 2, real)
        case(f"random::{name}", [seed], y, **floats)
    case("random::gamma", [seed], r.stateless_gamma(shape, seed, 2, 3, real), **floats)
    case("random::randint", [seed], r.stateless_uniform(shape, seed, -5, 90, integer), **ints)
    case("random::bernoulli", [seed], r.stateless_uniform(shape, seed) < 0.3, shape=shape)
    x = sample((5, 4), real)
    case("random::categorical", [seed, x], r.stateless_categorical(x, 6, seed, integer), **ints)
    case("random::shuffle", [seed, x], r.experimental.stateless_shuffle(x, seed))
    y = r.experimental.stateless_shuffle(np.arange(9, dtype=integer), seed)
    case("random::permutation", [seed], y, **ints)
    case("random::split", [seed], r.split(seed, 3))
    refuses("random::uniform", [seed[:1]], "expected a seed", **floats)
    refuses("random::uniform", [seed], "randint", **ints)


def images(x):
    kernels = ["lanczos3", "lanczos5", "gaussian", "mitchellcubic"]
    for method in ["bilinear", "nearest", "bicubic", "area", *kernels]:
        for fancy in [False, True]:
            y = tf.image.resize(x, (3, 9), method, fancy, fancy)
            case("image::resize", [x], y, method=method, fancy=fancy, tolerance=1e-4)
    refuses("image::resize", [x], "mitchellcubic", method="cubic")
    for dtype in [np.uint8, np.int8, np.uint16, np.float32]:
        y = tf.image.convert_image_dtype(x, dtype, saturate=True)
        case("image::convert_image_dtype", [x], y, dtype=dtype)
    for name in ["rgb_to_grayscale", "flip_left_right", "flip_up_down"]:
        case(f"image::{name}", [x], getattr(tf.image, name)(x))
    case(
        "image::grayscale_to_rgb", [x[..., :1]], tf.image.grayscale_to_rgb(tf.constant(x[..., :1]))
    )
    refuses("image::rgb_to_grayscale", [x[..., :2]], "last axis of 3")
    for name in ["rgb_to_hsv", "hsv_to_rgb"] * (x.dtype == np.float32):
        case(f"image::{name}", [x], getattr(tf.image, name)(x))
    for k in [-1, 0, 1, 2]:
        case("image::rot90", [x], tf.image.rot90(x, k), k=k)
    for name, size, wrong in [("crop_to_bounding_box", 3, 9), ("pad_to_bounding_box", 9, 3)]:
        case(f"image::{name}", [x], getattr(tf.image, name)(x, 1, 2, size, size), k=size)
        refuses(f"image::{name}", [x], "does not fit", k=wrong)
    case("image::resize_with_crop_or_pad", [x], tf.image.resize_with_crop_or_pad(x, 2, 9))


def odd_images():
    x = sample((5, 6, 3), bfloat16, 0, 1)
    wide = np.float32(x)
    for method in ["bilinear", "bicubic", "area", "lanczos3"]:
        case("image::resize", [x], tf.image.resize(wide, (3, 9), method), method=method)
        refuses("image::resize", [wide[:0]], "image::resize", method=method)
    y = tf.image.resize(wide, (3, 9), "nearest").numpy().astype(bfloat16)
    case("image::resize", [x], y, method="nearest")
    for dtype in [np.float16, bfloat16]:
        for name in ["rgb_to_hsv", "hsv_to_rgb", "rgb_to_grayscale", "flip_up_down"]:
            y = getattr(tf.image, name)(wide).numpy().astype(dtype)
            case(f"image::{name}", [x.astype(dtype)], y)
    pixels = tf.image.convert_image_dtype(wide, tf.uint8, saturate=True).numpy()
    case("image::convert_image_dtype", [x], pixels, dtype=np.uint8)
    case("image::convert_image_dtype", [pixels], (pixels / 255).astype(bfloat16), dtype=bfloat16)
    refuses("image::convert_image_dtype", [wide > 0], "real numbers", dtype=np.uint8)
    for name in ["rgb_to_hsv", "hsv_to_rgb"]:
        refuses(f"image::{name}", [pixels], "convert_image_dtype")
        refuses(f"image::{name}", [wide[..., :2]], "last axis of 3")
    refuses("image::grayscale_to_rgb", [x], "last axis of 1")
    for name in ["resize", "flip_left_right", "rot90", "resize_with_crop_or_pad"]:
        refuses(f"image::{name}", [x[0]], "rank 3", method="area", k=1)
    refuses("image::crop_to_bounding_box", [x], "1 or more", k=0)
    for name in ["encode_png", "encode_jpeg"]:
        refuses(f"image::{name}", [wide], "convert_image_dtype")
        refuses(f"image::{name}", [pixels[None]], "one image")
        refuses(f"image::{name}", [sample((2, 2, 5), np.uint8)], "channels")


def bmp(x, *, top_down=False, compression=0, info_size=40, table=()):
    """A BMP file whose rows hold the bytes of `x`. `table` is its palette, or its masks."""
    height, width, channels = x.shape
    rows = np.pad(x.reshape(height, -1), [(0, 0), (0, -width * channels % 4)])
    info = [info_size, width, -height if top_down else height, 1 + (8 * channels << 16)]
    info += [compression, rows.size] + [0] * (info_size // 4 - 6) + list(table)
    offset = 14 + 4 * len(info)
    header = np.array([offset + rows.size, 0, offset, *info], np.int64).astype("<u4")
    return b"BM" + header.tobytes() + (rows if top_down else rows[::-1]).tobytes()


def bmp_kinds():
    grey, colour, clear = (sample((3, 5, n), np.uint8, 0, 255) for n in [1, 3, 4])
    shades = np.arange(256) * 0x010101
    for x, options in [
        (colour, {}),
        (np.tile(colour, (100, 1, 1)), {}),
        (clear, {"compression": 3, "table": [0xFF0000, 0xFF00, 0xFF]}),
        (grey, {}),
        (grey, {"table": shades}),
        (grey, {"table": shades + 0xFF000000, "info_size": 124}),
        (grey % 16, {"table": shades[:16]}),
    ]:
        for dtype in [np.uint8, np.uint16, np.float32]:
            # Python crashes on most top-down files, so the other order gives the answer for both.
            y = tf.io.decode_image(bmp(x, **options), dtype=dtype)
            for top_down in [False, True]:
                case("image::decode_image", [bmp(x, top_down=top_down, **options)], y, dtype=dtype)
    for options, x, cause in [
        ({"table": shades[::-1]}, grey, "palette"),
        ({"table": [*shades[:255], 0xFF0000], "info_size": 108}, grey, "palette"),
        ({"table": shades, "compression": 1}, grey, "compressed"),
        ({"table": [0xFF000000, 0xFF0000, 0xFF00], "compression": 3}, clear, "order of channels"),
    ]:
        for name in ["image::decode_image", "image::decode_bmp"]:
            refuses(name, [bmp(x, **options)], cause, dtype=np.float32)
    for size in [0, 1, 2, 24, 26]:
        start = bmp(colour, top_down=True)[:size]
        refuses("image::decode_image", [start], "decode_image", dtype=np.float32)


def codecs():
    x = sample((4, 4, 3), np.uint8, 0, 255)
    files = {
        "png": tf.io.encode_png(x).numpy(),
        "jpeg": tf.io.encode_jpeg(x).numpy(),
        "bmp": bmp(x),
    }
    for kind, data in files.items():
        for name in [f"decode_{kind}", "decode_image"]:
            pixels = getattr(tf.io, name)(data)
            # Builds of libjpeg round differently.
            near = {"tolerance": 0.03 if kind == "jpeg" else 1e-5}
            y = tf.image.convert_image_dtype(pixels, tf.float32)
            case(f"image::{name}", [data], y, dtype=np.float32, **near)
            refuses(f"image::{name}", [b"not an image"], name, dtype=np.uint8)
            refuses(f"image::{name}", [data[: len(data) // 2]], name, dtype=np.uint8)
    refuses("image::decode_png", [np.array([files["png"]], object)], "scalar", dtype=np.uint8)
    refuses("image::decode_png", [files["png"]], "expected uint8", dtype=np.int32)
    gif = bytes.fromhex("47494638396101000100800000ff80000000002c00000000010001000002024401003b")
    case("image::decode_gif", [gif], tf.io.decode_gif(gif))
    case("image::encode_png", [x], x)
    y = tf.io.decode_image(tf.io.encode_jpeg(x, quality=80), dtype=tf.float32)
    case("image::encode_jpeg", [x], y, tolerance=0.03)
    refuses("image::encode_png", [x[:0]], "empty")
    sound = sample((9, 2), np.float32, -1, 1)
    wav = tf.audio.encode_wav(sound, 8000).numpy()
    case("audio::encode_wav", [sound], np.array(wav, object))
    case("audio::decode_wav", [wav], list(tf.audio.decode_wav(wav, desired_samples=12)))
    refuses("audio::decode_wav", [wav[:20]], "decode_wav")
    case("read_file", [__file__], np.array(Path(__file__).read_bytes(), object))
    case("write_file", [wav], np.array(wav, object))
    refuses("write_file", [sound], "a scalar string")
    refuses("read_file", [__file__ + ".missing"], ".missing")


def strings(x):
    s = tf.strings

    def check(name, expected, inputs=(x,), **parameters):
        if isinstance(expected, tf.Tensor) and expected.dtype == tf.string:
            expected = np.array(expected.numpy(), object)
        case(f"strings::{name}", list(inputs), expected, **parameters)

    for utf8, unit, encoding in [(False, "BYTE", ""), (True, "UTF8_CHAR", "utf-8")]:
        check("length", s.length(x, unit), utf8=utf8)
        check("lower", s.lower(x, encoding), utf8=utf8)
        check("upper", s.upper(x, encoding), utf8=utf8)
        check("substr", s.substr(x, 0, 3, unit), utf8=utf8)
    check("strip", s.strip(x))
    check("join", s.join([x, x], "-"))
    check("reduce_join", s.reduce_join(x, separator="-"))
    for separator in ["", ","]:
        rows = s.split(x.ravel(), separator or None)
        check("split", [rows.values, rows.row_splits], separator=separator)
        check("to_dense", rows.to_tensor(), [rows.values.numpy(), rows.row_splits.numpy()])
    check("regex_full_match", s.regex_full_match(x, ".*b"))
    check("regex_replace", s.regex_replace(x, "([a-z])", r"<\1>"))
    check("to_hash_bucket_fast", s.to_hash_bucket_fast(x, 1000))
    check("to_hash_bucket_strong", s.to_hash_bucket_strong(x, 1000, [1, 2]))
    check("encode_base64", tf.io.encode_base64(x))
    check("decode_base64", x, [np.array(tf.io.encode_base64(x).numpy(), object)])
    rows = s.unicode_decode(x.ravel(), "UTF-8")
    check("unicode_decode", [rows.values, rows.row_splits])
    check("unicode_encode", x.ravel(), [rows.values.numpy(), rows.row_splits.numpy()])
    for dtype in [np.float32, np.int64]:
        numbers = sample(x.shape, dtype)
        text = np.array(s.as_string(numbers).numpy(), object)
        check("as_string", text, [numbers])
        check("to_number", s.to_number(text, dtype), [text], dtype=dtype)
    for options in [
        {"precision": 2},
        {"precision": 1, "scientific": True},
        {"shortest": True},
        {"width": 12},
        {"width": 12, "fill": "0"},
    ]:
        floats = sample(x.shape, np.float64, -999, 999)
        check("as_string", s.as_string(floats, **options), [floats], **options)
    for dtype in [bool, np.uint64, bfloat16]:
        others = sample(x.shape, dtype)
        check("as_string", s.as_string(others), [others])
    refuses("strings::as_string", [floats], "fill", width=12, fill="+")
    refuses("strings::as_string", [floats], "precision", precision=-2)
    refuses("strings::as_string", [numbers], "precision", precision=2)
    refuses("strings::as_string", [floats > 0], "width", width=12)
    refuses("strings::as_string", [floats], "both", scientific=True, shortest=True)
    refuses("strings::decode_base64", [x], "decode_base64")
    refuses("strings::to_number", [x], "to_number", dtype=np.float32)
    refuses("strings::strip", [numbers], "expected strings")


def odd_strings():
    x, s = np.array([b"a b c", b"ab"], object), tf.strings

    def check(name, expected, **parameters):
        case(f"strings::{name}", [x], np.array(expected.numpy(), object), **parameters)

    check("substr/from", s.substr(x, -2, 9), position=-2)
    refuses("strings::substr/from", [x], "out of range", position=3)
    check("regex_replace/first", s.regex_replace(x, "[ab]", "", False), pattern="[ab]", rewrite="")
    refuses("strings::regex_replace/first", [x], "pattern", pattern="(", rewrite="")
    for rewrite in [r"\2", r"\n"]:
        refuses("strings::regex_replace/first", [x], "backslash", pattern="(a)", rewrite=rewrite)
    rows = s.split(x, maxsplit=1)
    case("strings::split", [x], [rows.values, rows.row_splits], separator="", maxsplit=1)
    case("strings::split", [x[:0]], [x[:0], np.int64([0])], separator="")
    case("strings::reduce_join", [x[:0]], np.array(b"", object))
    invalid = np.array([b"a\xff"], object)
    for errors in ["replace", "ignore"]:
        rows = s.unicode_decode(invalid, "UTF-8", errors)
        case("strings::unicode_decode", [invalid], [rows.values, rows.row_splits], errors=errors)
    for errors in ["strict", "other"]:
        refuses("strings::unicode_decode", [invalid], "unicode_decode", errors=errors)
    points = np.int32([97, 98, 99])
    for splits in [[0, 4], [0, 2], [1, 3], [0, 2, 1, 3], []]:
        for name in ["to_dense", "unicode_encode"]:
            refuses(f"strings::{name}", [points, np.int64(splits)], "splits")


def short_floats(dtype):
    """The answer is float32's, rounded once: a total in 16 bits stops growing early."""
    x = sample((1, 48, 48, 2), dtype, 0.5, 1)
    w = sample((48, 48, 2, 2), dtype, 0.5, 1)
    wide, filters = np.float32(x), np.float32(w)

    def check(name, inputs, expected, **parameters):
        case(name, inputs, expected.numpy().astype(dtype), **parameters)

    options = {"strides": [1], "padding": "VALID", "dilations": 1, "groups": 1}
    check("conv2d", [x, w[1:]], tf.nn.conv2d(wide, filters[1:], 1, "VALID"), **options)
    y = tf.nn.conv3d(wide[None], filters[None, 1:], [1] * 5, "VALID")
    check("conv3d", [x[None], w[None, 1:]], y, **options)
    y = tf.nn.conv2d_transpose(wide, filters, [1, 95, 95, 2], 1, "VALID")
    check("conv2d_transpose", [x, w], y, size=[95], **options)
    y = tf.nn.depthwise_conv2d(wide, filters, [1] * 4, "VALID")
    check("depthwise_conv2d", [x, w], y, **options)
    for name in ["avg_pool2d", "max_pool2d"]:
        check(name, [x], getattr(tf.nn, name)(wide, 48, 1, "VALID"), window=[48], **options)
    frames = np.full((200, 200), 0.7, dtype)
    y = tf.signal.overlap_and_add(np.float32(frames), 1)
    check("signal::overlap_and_add", [frames], y, step=1)
    for name in ["softmax", "log_softmax"]:
        check(name, [x.ravel()], getattr(tf.nn, name)(wide.ravel()), axis=-1)


for float_type in [bfloat16, np.float16, np.float32, np.float64]:
    activations(float_type)
for axes, float_type in [(1, np.float32), (2, np.float32), (2, np.float64), (3, np.float32)]:
    windows(axes, float_type)
signals(np.float32)
signals(np.float64)
random([2, 5], np.float32, np.int32)
random([], np.float64, np.int64)
images(sample((5, 6, 3), np.uint8, 0, 255))
images(sample((2, 5, 6, 3), np.float32, 0, 1))
odd_images()
odd_strings()
short_floats(np.float16)
short_floats(bfloat16)
codecs()
bmp_kinds()
stream = tf.random.Generator.from_seed([5], alg="philox")
case("random::set_seed", [], stream.uniform_full_int([2], tf.int64))
case("random::next_seed", [], stream.uniform_full_int([2], tf.int64))
strings(np.array([[" Éa,b  c ".encode(), b""], [b"a\0b", b",x,"]], object))
strings(np.array("Straße b".encode(), object))
write()
