"""Random functional models go from Python to tenrill and back, and are served."""

import unittest

from harness import TESTS_ALL, PeerTest, as_list, call, input_names, scramble
from random_models import random_model

import keras

MASK_COMES_BACK = 86  # an attention takes a mask off, and a nested model puts it back


class RandomModels(PeerTest):
    def test_round_trips(self):
        for seed in range(200) if TESTS_ALL else [*range(40), MASK_COMES_BACK]:
            with self.subTest(seed=seed):
                model, inputs = random_model(keras, seed)
                again = self.round_trip(scramble(model), inputs, 1e-4)
                self.assertEqual(len(again.trainable_weights), len(model.trainable_weights))
                named = dict(zip(input_names(model), inputs, strict=True))
                self.ask("serve", "model.keras", self.put("in.npz", named), "out.npz")
                served = self.named("out.npz")
                expected = as_list(call(model, inputs))
                self.assert_close([served[name] for name in model.output_names], expected, 1e-4)


if __name__ == "__main__":
    unittest.main()
