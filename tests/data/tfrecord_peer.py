"""Reads with Python's TensorFlow the files that tfrecord_test.cpp wrote into a folder."""

import sys

import tensorflow as tf


def records(name, compression=""):
    dataset = tf.data.TFRecordDataset(f"{sys.argv[1]}/{name}", compression)
    return list(dataset.as_numpy_iterator())


expected = [b"", b"a\0b", bytes(i * i % 251 for i in range(200_000))]
assert records("plain") == expected
assert records("packed", "GZIP") == expected

examples = [tf.train.Example.FromString(each).features.feature for each in records("examples")]
assert [sorted(each) for each in examples] == [["id", "name", "point"]] * 2
assert [each["id"].int64_list.value for each in examples] == [[-1], [7]]
assert [each["name"].bytes_list.value for each in examples] == [["straße".encode()], [b""]]
assert [each["point"].float_list.value for each in examples] == [[0.5, 1.5], [2.5, -3.5]]
