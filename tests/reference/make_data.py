"""Files for tests/data, and the items that Python's tf.data and Keras read from them."""

import gzip
import struct

import numpy as np
import tensorflow as tf
from output import fresh_folder

import keras

Dataset = tf.data.Dataset
folder = fresh_folder()
rng = np.random.default_rng(0)
answers = {}


def record(name, dataset):
    """Keeps each tensor of each item, under NAME.ITEM.TENSOR."""
    count = 0
    for count, item in enumerate(dataset.as_numpy_iterator(), 1):
        for position, value in enumerate(tf.nest.flatten(item)):
            array = np.asarray(value)
            answers[f"{name}.{count - 1}.{position}"] = (
                array.astype(bytes) if array.dtype == object else array
            )
    answers[f"{name}.count"] = np.int64(count)


def pipelines():
    answers["x"] = rng.normal(size=(11, 3)).astype(np.float32)
    answers["y"] = rng.integers(0, 4, 11, np.int32)
    pairs = Dataset.from_tensor_slices((answers["x"], answers["y"]))
    record("slices", pairs)
    record("batch", pairs.batch(4))
    record("batch_dropping", pairs.batch(4, drop_remainder=True))
    record("map", pairs.map(lambda x, y: (tf.reduce_sum(x * 2), y + 1)))
    record("filter", pairs.filter(lambda _, y: y > 1))
    record("order", pairs.skip(2).repeat(3).shard(4, 1).take(6))
    record("zip", Dataset.zip(Dataset.range(20, 0, -3), pairs))
    record("shuffle", Dataset.range(30).shuffle(8, seed=7).batch(30))
    ragged = Dataset.range(1, 6).map(lambda n: (tf.range(n), tf.fill([n], "ab")))
    record("padded", ragged.padded_batch(2))
    record("padded_to", ragged.padded_batch(3, ([6], [None]), (np.int64(-1), "?")))


def example(number):
    features = {
        "id": {"int64_list": {"value": [number - 2**40]}},
        "point": {"float_list": {"value": rng.normal(size=4)}},
        "tags": {"bytes_list": {"value": [b"a\0b", "straße".encode(), b"c"][: number % 4]}},
    }
    if number % 2:
        features["weight"] = {"float_list": {"value": [number / 4]}}
    return tf.train.Example(features={"feature": features}).SerializeToString()


def tfrecords():
    examples = [example(number) for number in range(7)]
    for compression in ("", "GZIP", "ZLIB"):
        with tf.io.TFRecordWriter(f"{folder}/examples{compression}.tfrecord", compression) as file:
            for each in examples:
                file.write(each)
    features = {
        "id": tf.io.FixedLenFeature([], tf.int64),
        "point": tf.io.FixedLenFeature([2, 2], tf.float32),
        "tags": tf.io.FixedLenSequenceFeature([], tf.string, True, "-"),
        "weight": tf.io.FixedLenFeature([], tf.float32, 1.0),
    }
    records = tf.data.TFRecordDataset(f"{folder}/examples.tfrecord")
    record("examples", records.map(lambda one: tf.io.parse_single_example(one, features)))
    record(
        "example_batches", records.batch(3).map(lambda many: tf.io.parse_example(many, features))
    )
    # The lengths of these files' first records read as the marks of gzip and of zlib.
    for length in (0x088B1F, 0x9C78):
        with tf.io.TFRecordWriter(f"{folder}/{length}.tfrecord") as file:
            file.write(b"x" * length)


def idx():
    for code, dtype in {8: "u1", 9: "i1", 11: "i2", 12: "i4", 13: "f4", 14: "f8"}.items():
        array = rng.uniform(0 if code == 8 else -100, 100, (1500, 2, 3)).astype(dtype)
        data = struct.pack(">HBB3I", 0, code, 3, *array.shape) + array.astype(f">{dtype}").tobytes()
        (folder / f"{dtype}.idx").write_bytes(data)
        (folder / f"{dtype}.idx.gz").write_bytes(gzip.compress(data))
        answers[f"idx_{dtype}"] = array


def text():
    data = "first\r\n\r\n  straße \nlast".encode()
    (folder / "lines.txt").write_bytes(data)
    (folder / "lines.txt.gz").write_bytes(gzip.compress(data[:9]) + gzip.compress(data[9:]))
    record("lines", tf.data.TextLineDataset(f"{folder}/lines.txt"))

    numbers = rng.normal(size=(2500, 3)) * 10.0 ** rng.integers(-20, 20, (2500, 3))
    table = np.column_stack([numbers[:, :1], rng.integers(0, 10, 2500), numbers[:, 1:]])
    np.savetxt(folder / "numpy.csv.gz", table, delimiter=",", header="a,y,b,c", comments="")
    answers["csv_numbers"] = numbers
    answers["csv_features"] = numbers.astype(np.float32)
    answers["csv_labels"] = table[:, 1].astype(np.int32)


def images():
    top = folder / "images"
    names = "cat/b.png cat/a10.JPG cat/a2.png cat/old/x.jpeg cat/old-2/y.png cat/z.png Dog/1.png"
    for name in [*names.split(), "Dog/2.jpg", "emu/e.png", ".hidden/h.png"]:
        pixels = rng.integers(0, 256, (*rng.integers(7, 30, 2), rng.choice([1, 3])), np.uint8)
        encode = tf.io.encode_png if name.endswith("png") else tf.io.encode_jpeg
        tf.io.write_file(str(top / name), encode(pixels))
    (top / "cat/notes.txt").write_text("no image")

    def read(**options):
        options = {"shuffle": False, "verbose": False} | options
        return keras.utils.image_dataset_from_directory(
            top, image_size=(9, 14), batch_size=None, **options
        )

    record("images", read())
    record("images_grey", read(color_mode="grayscale", label_mode="categorical"))
    record("images_cropped", read(crop_to_aspect_ratio=True, interpolation="bicubic"))
    record("images_padded", read(pad_to_aspect_ratio=True))
    record("images_binary", read(class_names=["emu", "Dog"], label_mode="binary"))
    record("images_unlabelled", read(labels=None, interpolation="area"))
    training, validation = read(shuffle=True, seed=5, validation_split=0.35, subset="both")
    record("images_validation", validation)
    for name, part in ("training_files", training), ("validation_files", validation):
        answers[name] = np.array(
            [path.removeprefix(f"{top}/").encode() for path in part.file_paths]
        )


pipelines()
tfrecords()
idx()
text()
images()
np.savez(folder / "answers.npz", **answers)
