#pragma once

#include <tenrill/core/tensor.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tenrill::io {

/// An HDF5 file in memory. Nothing in it is followed to another file. Paths start at the root, with
/// no slash. Threads take turns: one such object lives at a time.
class Hdf5File {
 public:
  /// Reads `image`, which must outlive this object.
  explicit Hdf5File(std::span<const std::byte> image);
  /// A new file, to write to.
  Hdf5File();
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File();

  [[nodiscard]] bool has(const std::string& path) const;
  [[nodiscard]] bool is_group(const std::string& path) const;
  /// The number of names in a group; 0 if it is not there.
  [[nodiscard]] std::size_t count(const std::string& group) const;
  /// One of those names.
  [[nodiscard]] std::string name_in(const std::string& group, std::size_t position) const;
  /// An attribute that is one text or several; nothing if it is not there.
  [[nodiscard]] std::optional<std::vector<std::string>> texts(const std::string& path,
                                                              const std::string& name) const;
  /// Numbers as float32 or int64. Throws before reading them unless they fit that shape.
  [[nodiscard]] Tensor read(const std::string& path, DType dtype, const Shape& shape) const;

  /// These two also make the groups above.
  void add_group(const std::string& path) const;
  void write(const std::string& path, const Tensor& value) const;
  /// The file's bytes.
  [[nodiscard]] std::string image() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tenrill::io
