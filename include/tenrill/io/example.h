#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tenrill {

/// A `tf.Example`: named lists of values, which Estimators and other models take serialized.
/// Setting a feature again replaces it.
class TENRILL_API Example {
 public:
  /// Reads a serialized message.
  static Example parse(std::string_view bytes);

  /// Sets a `float_list` feature.
  Example& set_floats(const std::string& name, std::vector<float> values);
  /// Sets an `int64_list` feature.
  Example& set_ints(const std::string& name, std::vector<std::int64_t> values);
  /// Sets a `bytes_list` feature.
  Example& set_strings(const std::string& name, std::vector<std::string> values);

  /// The names of its features, in order.
  [[nodiscard]] std::vector<std::string> names() const;
  /// A feature as a float32, int64 or string vector. Throws an Error that lists the names if there
  /// is none. One that has no kind of list is an empty float32 vector.
  [[nodiscard]] Tensor at(const std::string& name) const;

  /// The serialized message, with the features in order of name.
  [[nodiscard]] std::string serialize() const;

 private:
  std::map<std::string, std::string> features_;  // each a serialized Feature
};

/// A batch of serialized examples: a string tensor of shape `[examples.size()]`.
TENRILL_API Tensor serialize_examples(const std::vector<Example>& examples);

}  // namespace tenrill
