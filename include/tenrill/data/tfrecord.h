#pragma once

/// @file
/// TFRecord files, and the `tf.Example` messages that they usually hold.

#include <tenrill/base/export.h>
#include <tenrill/data/dataset.h>
#include <tenrill/data/paths.h>
#include <tenrill/io/example.h>
#include <tenrill/ops/value.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenrill::data {

/// Each record of TFRecord files as a string scalar. A file can be compressed with GZIP or ZLIB.
/// Every checksum is checked.
TENRILL_API Dataset from_tfrecords(const Paths& files);

/// A feature to take from a `tf.Example`.
struct Feature {
  std::string name;              ///< Its key.
  DType dtype = DType::float32;  ///< float32, int64 or string.
  /// Its first size can be unknown. A batch is then padded to its longest.
  Shape shape = {};
  /// What an example without it gives, which is otherwise an error. A scalar fills the shape. With
  /// an unknown size, such an example gives no rows, and this is what a batch is padded with.
  std::optional<Value> missing = {};
};

/// The features of a serialized example, or of a vector of them, with their names and in this
/// order. It runs eagerly or in a `map`, and is faster for each example on a batch.
TENRILL_API Item parse_example(const Tensor& serialized, const std::vector<Feature>& features);

/// The features of each example in TFRecord files.
TENRILL_API Dataset from_tfrecords(const Paths& files, const std::vector<Feature>& features);

/// An example of named tensors, each flattened. Integers and bools become int64, and 16-bit floats
/// become float32. Other dtypes that an example cannot hold exactly are refused.
TENRILL_API Example to_example(const Item& item);

/// Options of `TFRecordWriter` and `write_tfrecords`.
struct TFRecordOptions {
  bool compress = false;  ///< With gzip. Python then needs `compression_type="GZIP"`.
};

/// Writes a TFRecord file, which appears whole when it is closed, or not at all. For one thread at
/// a time.
class TENRILL_API TFRecordWriter {
 public:
  /// Starts a file. One that has this path stays as it is until `close`.
  explicit TFRecordWriter(const std::filesystem::path& path, const TFRecordOptions& options = {});
  /// Takes over a file, and leaves the other writer closed.
  TFRecordWriter(TFRecordWriter&& other) noexcept;
  /// Assigning would have to close a file with no way to report an error.
  TFRecordWriter& operator=(TFRecordWriter&&) = delete;
  /// Closes the file and ignores errors; but drops it if an exception is leaving the scope.
  ~TFRecordWriter();

  /// Adds a record. If that fails, the file is dropped.
  void write(std::string_view record);
  /// Adds a serialized example.
  void write(const Example& example);
  /// Puts the file on the disk and in its place. Throws if it is closed or was dropped.
  void close();

 private:
  struct State;
  std::unique_ptr<State> take_state();

  std::unique_ptr<State> state_;
};

/// Writes pass 0 of a dataset, and gives the number of records. An item of one string scalar with
/// no name is a record as it is; any other goes through `to_example`.
TENRILL_API std::int64_t write_tfrecords(const std::filesystem::path& path, const Dataset& dataset,
                                         const TFRecordOptions& options = {});

}  // namespace tenrill::data
