import numpy as np
from gradient_cases import case, constant, fed, op, raw, real

NAME = "SoftmaxCrossEntropyWithLogits"
chances = real(3, 4, low=0.1)
chances /= chances.sum(-1, keepdims=True)


def cross_entropy(logits, labels):
    return raw.SoftmaxCrossEntropyWithLogits(features=logits, labels=labels).loss


def ctc(logits):
    return raw.CTCLoss(
        inputs=logits,
        labels_indices=[[0, 0], [0, 1], [1, 0]],
        labels_values=[1, 0, 1],
        sequence_length=[4, 3],
    ).loss


op(NAME, real(3, 4), constant(chances))
case(NAME, cross_entropy, real(3, 4), chances, python="second: it leaves out the labels' part")
case(NAME, cross_entropy, real(1, 4), chances, python="it does not undo the broadcasting")
op(f"Sparse{NAME}", real(3, 4), fed(np.array([3, 0, 3])))
case("CTCLoss", ctc, real(4, 2, 3, dtype=np.float32))
op("L2Loss", real(2, 3))
