"""`keras.applications`, with random weights and normalisation statistics."""

import unittest

import numpy as np
from harness import RANDOM, TESTS_ALL, PeerTest, call, input_names, normal

import keras

QUICK = ["MobileNetV3Small"]
OTHERS = """MobileNetV2 ResNet50 EfficientNetB0 EfficientNetV2B0 DenseNet121 Xception
InceptionV3 VGG16 ConvNeXtTiny"""


def prepared(name):
    """Its statistics are near those of a batch, so that the signal reaches the last layer."""
    model = getattr(keras.applications, name)(weights=None, classifier_activation=None)
    sizes = [size or 224 for size in model.input_shape[1:]]
    images = RANDOM.uniform(0, 255, (2, *sizes)).astype(np.float32)
    for layer in model._flatten_layers():
        if isinstance(layer, keras.layers.BatchNormalization):
            layer.momentum = 0.0
        if type(layer).__name__ == "LayerScale":
            layer.gamma.assign(normal(*layer.gamma.shape) * 0.3)
    for weight in model.weights:
        if weight.name in ("bias", "beta"):
            weight.assign(normal(*weight.shape) * 0.05)
    model(images, training=True)
    for weight in model.weights:
        if weight.name == "moving_variance":
            weight.assign(weight * RANDOM.uniform(1, 1.5, weight.shape).astype(np.float32))
    return model, images


class Applications(PeerTest):
    def test_they_agree_with_keras(self):
        for name in QUICK + (OTHERS.split() if TESTS_ALL else []):
            with self.subTest(name):
                model, images = prepared(name)
                expected = np.asarray(call(model, [images]))
                self.assertGreater(np.abs(expected[0] - expected[1]).max(), 1e-3)
                self.round_trip(model, [images], 1e-4)
                inputs = self.put("in.npz", {input_names(model)[0]: images})
                self.ask("serve", "model.keras", inputs, "out.npz")
                self.assert_close(self.named("out.npz")[model.output_names[0]], expected, 1e-4)


if __name__ == "__main__":
    unittest.main()
