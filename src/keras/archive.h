#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "io/hdf5_file.h"
#include "io/zip_reader.h"

namespace tenrill::keras {

/// The names in a `.keras` archive.
inline constexpr const char* metadata_entry = "metadata.json";
inline constexpr const char* config_entry = "config.json";
inline constexpr const char* weights_entry = "model.weights.h5";

/// Whether a path is a file or folder of Keras's, going by its content.
bool is_keras_file(const std::filesystem::path& path);

/// Any of Keras's files: a `.keras` archive, zipped or not, or an HDF5 file by itself.
class Archive {
 public:
  explicit Archive(const std::filesystem::path& path);

  [[nodiscard]] bool is_bare() const { return !zip_ && folder_.empty(); }
  /// A small file of the archive; nothing if it is not there.
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  [[nodiscard]] const io::Hdf5File& weights() const { return *weights_; }
  [[nodiscard]] std::size_t weights_size() const { return image_size_; }

 private:
  void open_zip();
  void open_image(const std::filesystem::path& file);

  std::filesystem::path folder_;
  std::optional<io::Input> input_;
  std::optional<io::ZipReader> zip_;
  std::map<std::string, io::ZipEntry> entries_;
  std::shared_ptr<const std::byte> image_;
  std::size_t image_size_ = 0;
  std::optional<io::Hdf5File> weights_;
};

}  // namespace tenrill::keras
