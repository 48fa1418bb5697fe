"""One of Python's workers in the cluster benchmark.

It is told "batch SIZE" once, and then answers "fit SAMPLES" with the loss. The loop is a traced one
of its own, which is the fastest that Python's strategy has.
"""

import sys

import fashion
import tensorflow as tf

import keras

strategy = tf.distribute.MultiWorkerMirroredStrategy()
batch_size = int(input().split()[1])
print(batch_size, flush=True)
own_size = batch_size // strategy.num_replicas_in_sync
first = strategy.cluster_resolver.task_id * own_size
images, labels = map(tf.constant, fashion.samples())
with strategy.scope():
    model = fashion.network("cnn")
    optimizer = keras.optimizers.Adam()
    optimizer.build(model.trainable_weights)
    accuracy = keras.metrics.SparseCategoricalAccuracy()


def step(x: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
    """Trains on this worker's rows, and gives its part of the loss."""
    with tf.GradientTape() as tape:
        logits = model(x, training=True)
        each = keras.losses.sparse_categorical_crossentropy(y, logits, from_logits=True)
        loss = tf.reduce_sum(each) / batch_size
    weights = model.trainable_weights
    optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights, strict=True))
    accuracy.update_state(y, logits)
    return loss


def epoch(all_images: tf.Tensor, all_labels: tf.Tensor, count: tf.Tensor) -> tf.Tensor:
    """The mean loss of an epoch over the first samples."""
    total = 0.0
    for start in tf.range(first, count, batch_size):
        rows = tf.range(own_size) + start
        own = strategy.run(step, (tf.gather(all_images, rows), tf.gather(all_labels, rows)))
        total += strategy.experimental_local_results(own)[0]
    return total * strategy.num_replicas_in_sync / tf.cast(count // batch_size, tf.float32)


fit = tf.function(epoch)
for line in sys.stdin:
    print(float(fit(images, labels, tf.constant(int(line.split()[1])))), flush=True)
