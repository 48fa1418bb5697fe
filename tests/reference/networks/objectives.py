"""What Keras's losses and metrics give."""

import numpy as np
import tensorflow as tf
from networks.described import made, normal, of, uniform, whole

import keras


def real(*shape):
    return normal(*shape) * 2, normal(*shape) * 2


def positive(*shape):
    return uniform(*shape) * 3, uniform(*shape) * 3


def binary(*shape):
    return whole(2, *shape).astype(np.float32), uniform(*shape)


def binary_logits(*shape):
    return whole(2, *shape).astype(np.float32), normal(*shape) * 3


def sparse(*shape):
    scores = uniform(*shape)
    return whole(shape[-1], *shape[:-1]), scores / scores.sum(-1, keepdims=True)


def sparse_logits(*shape):
    return whole(shape[-1], *shape[:-1]), normal(*shape) * 3


def one_hot(*shape):
    labels, scores = sparse(*shape)
    return np.eye(shape[-1], dtype=np.float32)[labels], scores


def one_hot_logits(*shape):
    return one_hot(*shape)[0], normal(*shape) * 3


def one_hot_along_1(*shape):
    return np.moveaxis(one_hot(shape[0], *shape[2:], shape[1])[0], -1, 1), normal(*shape) * 3


def classes(*shape):
    return whole(3, *shape), whole(3, *shape)


SHARED = {
    "MeanSquaredError": real,
    "MeanAbsoluteError": real,
    "MeanAbsolutePercentageError": real,
    "MeanSquaredLogarithmicError": positive,
    "Poisson": positive,
    "KLDivergence": one_hot,
    "Hinge": binary_logits,
    "SquaredHinge": binary_logits,
    "CategoricalHinge": one_hot_logits,
    "CosineSimilarity": real,
    "BinaryCrossentropy": binary,
    "CategoricalCrossentropy": one_hot,
    "SparseCategoricalCrossentropy": sparse,
}
LOGITS = {"from_logits": True}
SHARED_OPTIONS = [
    ("CosineSimilarity", real, {"axis": 1}),
    ("BinaryCrossentropy", binary_logits, LOGITS | {"label_smoothing": 0.2}),
    ("CategoricalCrossentropy", one_hot_logits, LOGITS | {"label_smoothing": 0.2}),
    ("SparseCategoricalCrossentropy", sparse_logits, LOGITS),
]
EVERY_SHARED = [(kind, data, {}) for kind, data in SHARED.items()] + SHARED_OPTIONS

LOSSES = [
    *EVERY_SHARED,
    ("LogCosh", real, {}),
    ("Huber", real, {}),
    ("Huber", real, {"delta": 2.5}),
    ("BinaryCrossentropy", binary, {"axis": 1}),
    ("CategoricalCrossentropy", one_hot, {"axis": 1}),
    ("CategoricalCrossentropy", one_hot_along_1, LOGITS | {"axis": 1}),
    ("SparseCategoricalCrossentropy", sparse_logits, LOGITS | {"ignore_class": 1}),
    ("BinaryFocalCrossentropy", binary, {}),
    (
        "BinaryFocalCrossentropy",
        binary_logits,
        LOGITS | {"apply_class_balancing": True, "gamma": 1.5},
    ),
    ("CategoricalFocalCrossentropy", one_hot, {}),
    ("CategoricalFocalCrossentropy", one_hot_logits, LOGITS | {"alpha": [0.1, 0.2, 0.3, 0.4]}),
]


def with_mask(predictions, mask):
    predictions = tf.identity(predictions)
    if mask is not None:
        keras.src.backend.set_keras_mask(predictions, tf.constant(mask))
    return predictions


def loss_answer(described, labels, predictions, weights=None, mask=None):
    source = tf.constant(predictions)
    with tf.GradientTape() as tape:
        tape.watch(source)
        value = made(described)(labels, with_mask(source, mask), weights)
    given = {"labels": labels, "predictions": predictions, "weights": weights, "mask": mask}
    return given | {"loss": described, "value": value, "gradient": tape.gradient(value, source)}


def loss_answers():
    results = []
    for kind, data, options in LOSSES:
        kind = "losses." + kind
        results.append(loss_answer(of(kind, **options), *data(5, 4)))
        results.append(loss_answer(of(kind, **options), *data(5, 4), uniform(5)))
        results.append(loss_answer(of(kind, reduction="none", **options), *data(2, 3, 4)))
    mask = np.array([[1, 1, 0], [1, 0, 0]], bool)
    for reduction in ("sum_over_batch_size", "mean", "mean_with_sample_weight", "sum", "none"):
        described = of("losses.MeanSquaredError", reduction=reduction)
        for weights, steps in (
            (None, None),
            (uniform(2, 3), None),
            (None, mask),
            (uniform(2, 3), mask),
        ):
            results.append(loss_answer(described, *real(2, 3, 4), weights, steps))
    for kind, options in (
        ("Dice", {}),
        ("Dice", {"axis": [1, 2]}),
        ("Tversky", {}),
        ("Tversky", {"alpha": 0.3, "beta": 0.8, "axis": [1]}),
    ):
        results.append(loss_answer(of("losses." + kind, **options), *binary(2, 3, 4)))
    # Labels of the shape [n] go with predictions of the shape [n, 1], and the reverse.
    for kind in ("MeanSquaredError", "MeanAbsoluteError", "Huber", "BinaryCrossentropy", "Hinge"):
        labels, predictions = binary(5, 1)
        results.append(loss_answer(of("losses." + kind), labels[:, 0], predictions, uniform(5)))
        results.append(loss_answer(of("losses." + kind), labels, predictions[:, 0]))
    labels, predictions = sparse(5, 4)
    results.append(
        loss_answer(of("losses.SparseCategoricalCrossentropy"), labels[:, None], predictions)
    )
    return results


METRICS = [(kind, data, [], options) for kind, data, options in EVERY_SHARED] + [
    ("Accuracy", classes, [], {}),
    ("BinaryAccuracy", binary, [], {}),
    ("BinaryAccuracy", binary_logits, [], {"threshold": 0.0}),
    ("CategoricalAccuracy", one_hot, [], {}),
    ("SparseCategoricalAccuracy", sparse, [], {}),
    ("TopKCategoricalAccuracy", one_hot, [], {"k": 2}),
    ("SparseTopKCategoricalAccuracy", sparse, [], {}),
    ("LogCoshError", real, [], {}),
    ("RootMeanSquaredError", real, [], {}),
    ("R2Score", real, [], {}),
    ("R2Score", real, [], {"class_aggregation": None}),
    ("R2Score", real, [], {"class_aggregation": "variance_weighted_average", "num_regressors": 3}),
    ("TruePositives", binary, [], {}),
    ("FalsePositives", binary, [], {"thresholds": [0.7, 0.2]}),
    ("TrueNegatives", binary, [], {}),
    ("FalseNegatives", binary, [], {}),
    ("Precision", binary, [], {}),
    ("Precision", binary, [], {"top_k": 2}),
    ("Precision", binary, [], {"class_id": 1, "thresholds": [0.3]}),
    ("Recall", binary, [], {}),
    ("Recall", binary, [], {"top_k": 3, "class_id": 2}),
    ("AUC", binary, [], {}),
    ("AUC", binary, [], {"curve": "PR"}),
    ("AUC", binary, [], {"curve": "PR", "summation_method": "minoring", "num_thresholds": 7}),
    ("AUC", binary, [], {"summation_method": "majoring", "thresholds": [0.6, 0.1, 0.4]}),
    ("AUC", binary_logits, [], LOGITS | {"multi_label": True}),
    ("PrecisionAtRecall", binary, [0.6], {}),
    ("RecallAtPrecision", binary, [0.5], {"num_thresholds": 11}),
    ("SensitivityAtSpecificity", binary, [0.6], {"class_id": 0}),
    ("SpecificityAtSensitivity", binary, [0.6], {}),
    ("F1Score", one_hot, [], {}),
    ("F1Score", binary, [], {"average": "micro", "threshold": 0.4}),
    ("F1Score", one_hot, [], {"average": "macro"}),
    ("FBetaScore", one_hot, [], {"average": "weighted", "beta": 2.0}),
    ("MeanIoU", classes, [3], {}),
    ("MeanIoU", classes, [3], {"ignore_class": 2}),
    ("MeanIoU", sparse, [7], {"sparse_y_pred": False}),
]

# These take a weight for each element.
COUNTING = ("True", "False", "Precision", "Recall", "AUC", "Sensitivity", "Specificity", "MeanIoU")


def metric_answer(described, batches):
    keras.backend.clear_session(free_memory=False)  # which would number the names
    metric = made(described)
    for labels, predictions, weights, mask in batches:
        if predictions is None:
            metric.update_state(labels, sample_weight=weights)
        else:
            metric.update_state(labels, with_mask(predictions, mask), sample_weight=weights)
    value = np.asarray(metric.result(), np.float32)
    return {"metric": described, "name": metric.name, "batches": batches, "value": value}


def metric_answers():
    results = []
    for kind, data, args, options in METRICS:
        described = of("metrics." + kind, *args, **options)
        results.append(metric_answer(described, [(*data(n, 7), None, None) for n in (9, 4)]))
        batches = []
        for n in (9, 4):
            labels, predictions = data(n, 7)
            shape = labels.shape if kind.startswith(COUNTING) else [n]
            # Whole numbers, since Keras's MeanIoU cuts off the rest.
            weights = whole(4, *([n, 1] if "class_id" in options else shape)).astype(np.float32)
            batches.append((labels, predictions, weights, None))
        results.append(metric_answer(described, batches))
    for kind in ("Mean", "Sum"):
        batches = [(normal(5), None, uniform(5), None), (normal(3), None, None, None)]
        results.append(metric_answer(of("metrics." + kind), batches))
    mask = np.array([[1, 1, 0], [1, 0, 0]], bool)
    for kind, data in (("SparseCategoricalAccuracy", sparse), ("MeanAbsoluteError", real)):
        for steps in (None, mask):
            batches = [(*data(2, 3, 2), None, steps) for _ in range(3)]
            results.append(metric_answer(of("metrics." + kind), batches))
    for kind in ("BinaryAccuracy", "MeanSquaredError", "RootMeanSquaredError", "AUC", "Precision"):
        labels, predictions = binary(12, 1)
        results.append(
            metric_answer(of("metrics." + kind), [(labels[:, 0], predictions, uniform(12), None)])
        )
    return results
