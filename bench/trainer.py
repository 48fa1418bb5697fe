"""Keras's side of the training benchmarks: `trainer.py NETWORK STEPS_PER_EXECUTION`.

Each line of its input is a number of samples to fit for one epoch. It answers with the loss and its
peak memory in MB.
"""

import resource
import sys

import fashion

import keras

images, labels = fashion.samples()
is_mlp = sys.argv[1] == "mlp"
model = fashion.network(sys.argv[1])
model.compile(
    keras.optimizers.Adam(),
    keras.losses.SparseCategoricalCrossentropy(from_logits=True),
    metrics=["accuracy"],
    steps_per_execution=int(sys.argv[2]),
)
for line in sys.stdin:
    count = int(line)
    history = model.fit(images[:count], labels[:count], batch_size=32 if is_mlp else 64, verbose=0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(history.history["loss"][-1], peak, flush=True)
