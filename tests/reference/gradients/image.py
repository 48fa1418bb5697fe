import numpy as np
import tensorflow as tf
from gradient_cases import case, constant, fed, op, real

ZERO_SECOND = {"python": "second: it takes the gradient for a constant"}
NO_RULE = {"python": "it has no rule"}
SIZE = [4, 3]


def floats(*shape):
    return real(*shape, dtype=np.float32)


def fixed(*values):
    return constant(np.float32(values))


for name in ("ResizeBilinear", "ResizeBicubic", "ResizeNearestNeighbor"):
    checks = ZERO_SECOND if name == "ResizeBilinear" else None
    op(name, floats(2, 3, 5, 2), SIZE, half_pixel_centers=True, checks=checks)
    op(name, floats(1, 3, 5, 1), fed(np.int32(SIZE)), align_corners=True, checks=checks)
    original = [3, 5] if "Nearest" in name else constant(floats(2, 3, 5, 2))
    op(f"{name}Grad", floats(2, 4, 3, 2), original, half_pixel_centers=True, checks=NO_RULE)
op("ResizeBilinear", real(1, 2, 2, 1), SIZE, checks=ZERO_SECOND)
for corners in (False, True):
    op("ResizeArea", floats(2, 3, 7, 2), SIZE, align_corners=corners, checks=NO_RULE)

placement = fixed(1.3, 0.6), fixed(0.2, -0.1)
op("ScaleAndTranslate", floats(2, 3, 5, 2), SIZE, *placement, kernel_type="triangle")
op("ScaleAndTranslate", floats(1, 3, 5, 1), SIZE, *placement, antialias=False)
original = constant(floats(1, 3, 5, 2))
op("ScaleAndTranslateGrad", floats(1, 4, 3, 2), original, *placement, checks=NO_RULE)

boxes = np.float32([[0.1, 0.15, 0.8, 0.9], [0.9, 0.4, 0.2, 1.3]])
op("CropAndResize", floats(2, 4, 4, 2), boxes, [1, 0], [2, 3])
op("CropAndResize", floats(2, 4, 4, 2), constant(boxes), [1, 1], [2, 3], method="nearest")

window = {"ksizes": [1, 2, 3, 1], "strides": [1, 2, 1, 1], "rates": [1, 1, 2, 1]}
op("ExtractImagePatches", real(2, 4, 5, 2), **window, padding="SAME")


def volume_patches(x):
    """With sizes, since TensorFlow infers the wrong rank without them."""
    x = tf.ensure_shape(x, [None, 3, 3, 2, 2])
    return tf.extract_volume_patches(x, [1, 2, 2, 1, 1], [1, 1, 2, 1, 1], "SAME")


case("ExtractVolumePatches", volume_patches, real(2, 3, 3, 2, 2))

WARPS_BACK = {"python": "it warps the gradient back, which is only near it"}
warps = fixed([0.9, 0.3, -0.6, -0.2, 1.4, 0.4, 0.01, 0.02], [0.5, 0, 1.2, 0.1, -1, 2.7, 0, 0])
for interpolation, fill_mode in [
    ("BILINEAR", "CONSTANT"),
    ("BILINEAR", "WRAP"),
    ("NEAREST", "REFLECT"),
]:
    modes = {"interpolation": interpolation, "fill_mode": fill_mode, "checks": WARPS_BACK}
    op("ImageProjectiveTransformV3", floats(2, 3, 5, 2), warps, SIZE, np.float32(0.5), **modes)
one_warp = constant(warps.value[:1])
modes = {"interpolation": "BILINEAR", "fill_mode": "NEAREST", "checks": WARPS_BACK}
op("ImageProjectiveTransformV2", floats(2, 3, 5, 1), one_warp, SIZE, **modes)
