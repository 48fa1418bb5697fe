#include "keras/archive.h"

#include <tenrill/base/limits.h>

#include <algorithm>

#include "base/fail.h"
#include "io/file_kind.h"
#include "io/files.h"

namespace tenrill::keras {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view zip_start = "PK\x03\x04";
constexpr std::string_view hdf5_start = "\x89HDF";

void require_size(const std::string& name, std::uint64_t size, std::uint64_t most) {
  if (size > most) fail("\"{}\" has {} bytes; the limit is {}", name, size, most);
}

void require_inside(std::string name) {
  std::ranges::replace(name, '\\', '/');
  const fs::path path(name);
  if (path.is_absolute() || std::ranges::count(path, fs::path("..")) > 0)
    fail(ErrorCode::permission_denied, "the entry \"{}\" points outside the archive", name);
}

void unpack(const io::ZipReader& zip, const io::ZipEntry& entry, std::span<std::byte> target) {
  io::ZipEntryReader reader(zip, entry);
  reader.read(target);
  reader.finish();
}

[[noreturn]] void lacks_weights() {
  fail(ErrorCode::not_found,
       "it has no {}. Weights in shards or in an .npz file are not supported: save the model "
       "again without those options.",
       weights_entry);
}

}  // namespace

bool is_keras_file(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    return fs::exists(path / config_entry, ignored) && fs::exists(path / weights_entry, ignored) &&
           !fs::exists(path / "saved_model.pb", ignored);
  }
  if (!fs::is_regular_file(path, ignored)) return false;
  const std::string start = io::read_start(path, 4096);
  const auto has = [&](const char* name) { return start.find(name) != start.npos; };
  return start.starts_with(hdf5_start) ||
         (start.starts_with(zip_start) && (has(metadata_entry) || has(config_entry) ||
                                           has(weights_entry) || path.extension() == ".keras"));
}

Archive::Archive(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    if (fs::exists(path / "saved_model.pb", ignored))
      fail("it is a SavedModel. Open it with Model::load, or with nn::load_saved_model.");
    folder_ = path;
    if (!fs::exists(path / weights_entry, ignored)) lacks_weights();
    open_image(path / weights_entry);
  } else if (!fs::exists(path, ignored) && fs::exists(fs::path(path) += ".index", ignored)) {
    fail(
        "it is a TensorFlow checkpoint, which has no layers. Read it with load_checkpoint or "
        "restore_by_name.");
  } else if (input_.emplace(path).start().starts_with(zip_start)) {
    open_zip();
  } else {
    open_image(path);
  }
  weights_.emplace(std::span(image_.get(), image_size_));
}

void Archive::open_image(const fs::path& file) {
  const io::Input input(file);
  const std::string start = input.start();
  if (start.empty()) fail(ErrorCode::data_loss, "it is empty: truncated, or not yet written");
  io::refuse_lfs_pointer(start);
  if (!start.starts_with(hdf5_start) || !input.can_map())
    fail("it is neither a .keras archive nor an HDF5 file");
  image_ = input.map();
  image_size_ = input.size();
}

void Archive::open_zip() {
  const std::vector<io::ZipEntry>& all = zip_.emplace(*input_).entries();
  // People zip an unpacked archive's folder, and not only what is in it.
  std::optional<std::string> root;
  for (const io::ZipEntry& entry : all) {
    require_inside(entry.name);
    if (fs::path(entry.name).filename() != config_entry) continue;
    const std::string above = entry.name.substr(0, entry.name.rfind('/') + 1);
    if (!root || above.size() < root->size()) root = above;
  }
  if (!root) fail("it is a zip archive, but not Keras's: it has no {}", config_entry);
  for (const io::ZipEntry& entry : all) {
    if (!entry.name.starts_with(*root)) continue;
    if (!entries_.emplace(entry.name.substr(root->size()), entry).second)
      fail(ErrorCode::data_loss, "it has two entries \"{}\"", entry.name);
  }
  const auto found = entries_.find(weights_entry);
  if (found == entries_.end()) lacks_weights();
  image_size_ = found->second.size;
  require_size(weights_entry, image_size_, limits::max_keras_weights_bytes);
  const std::shared_ptr<std::byte[]> bytes(new std::byte[image_size_]);
  unpack(*zip_, found->second, {bytes.get(), image_size_});
  image_ = {bytes, bytes.get()};
}

std::optional<std::string> Archive::text(const std::string& name) const {
  if (!folder_.empty()) {
    std::error_code missing;
    const std::uintmax_t size = fs::file_size(folder_ / name, missing);
    if (missing) return std::nullopt;
    require_size(name, size, limits::max_keras_config_bytes);
    return io::read_start(folder_ / name, size);
  }
  const auto found = entries_.find(name);
  if (found == entries_.end()) return std::nullopt;
  require_size(name, found->second.size, limits::max_keras_config_bytes);
  std::string bytes(found->second.size, '\0');
  unpack(*zip_, found->second, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

}  // namespace tenrill::keras
