#pragma once

/// @file
/// Event files, which TensorBoard shows.

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

namespace tenrill {

namespace detail {
class EventWriterState;
}  // namespace detail

/// Logs values by tag and step, as `tf.summary` does. Each is in the file when its call returns.
/// Copies share the file, and any number of threads can write at once. A tag is UTF-8, is not
/// empty, and is used for one kind of value.
class TENRILL_API EventWriter {
 public:
  /// Starts a new event file in the folder, which it makes if need be. TensorBoard shows all the
  /// files of a folder as one run.
  explicit EventWriter(const std::filesystem::path& folder);

  /// Logs a point of a curve. It is stored as float32.
  void scalar(std::string_view tag, double value, std::int64_t step) const;

  /// Logs how the elements of a tensor of real numbers are spread over 30 buckets of equal width.
  /// NaNs and infinities are left out.
  void histogram(std::string_view tag, const Tensor& values, std::int64_t step) const;

  /// Logs text, which TensorBoard renders as Markdown.
  void text(std::string_view tag, std::string_view markdown, std::int64_t step) const;

  /// Waits until what was logged is on the disk, where it outlasts a crash of the machine.
  void flush() const;

 private:
  std::shared_ptr<detail::EventWriterState> state_;
};

}  // namespace tenrill
