"""A worker on Python's own strategy, which prints the sums of two all-reduces."""

import tensorflow as tf

strategy = tf.distribute.MultiWorkerMirroredStrategy()
for scale in (1, 10):
    total = strategy.reduce("sum", strategy.run(lambda s=scale: tf.constant([3.0, 4.0]) * s), None)
    print(int(tf.reduce_sum(total)), flush=True)
