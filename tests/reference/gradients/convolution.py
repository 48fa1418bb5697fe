import tensorflow as tf
from gradient_cases import case, op, raw, real

NO_KERNEL = "its gradient has no kernel for a CPU"
VALID = {"strides": [1, 1, 1, 1], "padding": "VALID"}
SAME = {"strides": [1, 2, 2, 1], "padding": "SAME"}
EXPLICIT = {
    "strides": [1, 2, 1, 1],
    "padding": "EXPLICIT",
    "explicit_paddings": [0, 0, 1, 2, 3, 0, 0, 0],
}
VOLUME = {"strides": [1, 2, 1, 2, 1], "padding": "SAME"}

for attributes in (VALID, SAME, EXPLICIT):
    op("Conv2D", real(2, 5, 6, 2), real(2, 3, 2, 3), **attributes)
    dilated = attributes | {"dilations": [1, 3, 2, 1], "checks": {"python": NO_KERNEL}}
    op("Conv2D", real(2, 7, 6, 2), real(2, 3, 2, 3), **dilated)
op("Conv3D", real(2, 3, 4, 3, 2), real(2, 2, 3, 2, 3), **VOLUME)
for attributes in (VALID, SAME, EXPLICIT | {"strides": [1, 1, 1, 1]}):
    op("DepthwiseConv2dNative", real(2, 5, 4, 2), real(2, 3, 2, 3), **attributes)


def grouped(dilations):
    def call(x, kernel):
        x = tf.ensure_shape(x, [None, None, None, 4])
        kernel = tf.ensure_shape(kernel, [None, None, 2, None])
        return raw.Conv2D(input=x, filter=kernel, dilations=dilations, **SAME)

    return call


for dilations in ([1, 1, 1, 1], [1, 2, 1, 1]):
    case("Conv2D", grouped(dilations), real(2, 4, 5, 4), real(2, 2, 2, 6), python=NO_KERNEL)

for name, suffix, x, kernel, y, attributes in [
    ("Conv2D", "", (2, 5, 4, 2), (2, 3, 2, 3), (2, 3, 2, 3), SAME),
    ("DepthwiseConv2dNative", "", (2, 5, 4, 2), (2, 3, 2, 3), (2, 3, 2, 6), SAME),
    ("Conv3D", "V2", (1, 3, 2, 3, 2), (2, 2, 1, 2, 3), (1, 2, 2, 2, 3), VOLUME),
]:
    op(f"{name}BackpropInput{suffix}", list(x), real(*kernel), real(*y), **attributes)
    op(f"{name}BackpropFilter{suffix}", real(*x), list(kernel), real(*y), **attributes)

op("Dilation2D", real(2, 5, 4, 2), real(2, 2, 2), rates=[1, 2, 1, 1], **SAME)
