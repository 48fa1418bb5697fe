import numpy as np
from gradient_cases import op, real

STEPS = {
    "differences": "the rule passes over the rounding",
    "python": "second: it takes the gradient kernels for constants",
}
x, low, high = real(4, 3, dtype=np.float32), np.float32(-1), np.float32(1.5)

op("FakeQuantWithMinMaxArgs", x, min=-1, max=1.5, num_bits=3, narrow_range=True, checks=STEPS)
op("FakeQuantWithMinMaxVars", x, low, high, num_bits=3, checks=STEPS)
op("FakeQuantWithMinMaxVarsPerChannel", x, np.full(3, low), np.full(3, high), checks=STEPS)
op("QuantizeAndDequantizeV2", x, low, high, range_given=True, checks=STEPS)
op("QuantizeAndDequantizeV3", x, low, high, 4, checks=STEPS)
op("QuantizeAndDequantizeV4", x, low, high, range_given=True, checks=STEPS)
