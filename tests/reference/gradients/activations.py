import numpy as np
from gradient_cases import op, real

KINK = {"differences": "it has a kink there"}

for name in ("Relu", "Relu6", "Elu", "Selu", "Softplus", "Softsign", "Softmax", "LogSoftmax"):
    op(name, real(2, 2, 3, low=-8, high=8))
op("LeakyRelu", real(2, 3), alpha=0.25)
for name in ("Relu", "Relu6", "LeakyRelu"):
    op(name, np.array([-1.0, 0, 6]), checks=KINK)
op("Softplus", np.array([-800.0, 800]))
op("Softmax", np.array([[-800.0, 800, 799]]))
for name in ("Relu", "Relu6", "Elu", "Selu", "Softplus", "Softsign"):
    op(f"{name}Grad", real(2, 3), real(2, 3), checks={"python": name != "Softsign" or "no rule"})
op("LeakyReluGrad", real(2, 3), real(2, 3), alpha=0.25)

op("BiasAdd", real(2, 3, 4), real(4))
op("BiasAdd", real(2, 3, 4, 2), real(3), data_format="NCHW")
op("BiasAddV1", real(2, 3), real(3))
op("BiasAddGrad", real(2, 3, 4))
op("BiasAddGrad", real(2, 3, 4, 2), data_format="NCHW")
