#include "data/image_index.h"

#include <algorithm>
#include <array>
#include <bit>
#include <random>
#include <utility>

#include "base/fail.h"
#include "io/files.h"

namespace tenrill::data {
namespace {

bool is_image_name(std::string name) {
  if (name.starts_with("._")) return false;  // macOS keeps a file's metadata in such a twin
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return std::ranges::any_of(std::array{".bmp", ".gif", ".jpeg", ".jpg", ".png"},
                             [&](const char* extension) { return name.ends_with(extension); });
}

// Each folder below `folder`, and itself. `above` are the real paths on the way to it.
void collect_folders(const std::filesystem::path& folder, bool follow_links,
                     std::vector<std::filesystem::path> above, std::vector<std::string>& found) {
  std::filesystem::path real = std::filesystem::canonical(folder);
  if (std::ranges::count(above, real) != 0) return;  // a link to a folder above it
  above.push_back(std::move(real));
  found.push_back(folder.string());
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.is_directory() && (follow_links || !entry.is_symlink())) {
      collect_folders(entry.path(), follow_links, above, found);
    }
  }
}

void add_images(const std::filesystem::path& top, std::int32_t label, bool follow_links,
                std::vector<LabelledFile>& files) {
  std::vector<std::string> folders;
  collect_folders(top, follow_links, {}, folders);
  std::ranges::sort(folders);
  for (const std::filesystem::path folder : folders) {
    for (const std::string& name : io::list_folder(folder)) {
      if (is_image_name(name) && !std::filesystem::is_directory(folder / name)) {
        files.push_back({folder / name, label});
      }
    }
  }
}

std::vector<std::string> classes_in(const std::filesystem::path& folder,
                                    const std::vector<std::string>& wanted) {
  std::vector<std::string> found = io::list_folder(folder);
  std::erase_if(found, [&](const std::string& name) {
    return name.starts_with('.') || name == "__MACOSX" ||
           !std::filesystem::is_directory(folder / name);
  });
  if (found.empty()) {
    fail(ErrorCode::not_found,
         "it has no subfolders; expected one for each class, or .label_mode = \"none\"");
  }
  for (const std::string& name : wanted) {
    if (!std::ranges::binary_search(found, name)) {
      fail(ErrorCode::not_found, "no subfolder \"{}\". It has: {}.", name, quoted_list(found));
    }
    if (std::ranges::count(wanted, name) > 1) fail(".class_names has \"{}\" twice", name);
  }
  return wanted.empty() ? found : wanted;
}

// The order of `numpy.random.RandomState(seed).shuffle`, so that a split is the same as Keras's.
void shuffle_as_numpy(std::vector<LabelledFile>& files, std::uint32_t seed) {
  std::mt19937 bits(seed);
  for (std::size_t last = files.size() - 1; last > 0; --last) {
    std::size_t other = last + 1;
    while (other > last) other = bits() & (std::bit_ceil(last + 1) - 1);
    std::swap(files[last], files[other]);
  }
}

}  // namespace

ImageIndex index_images(const std::filesystem::path& folder, const ImageFolderOptions& options) {
  ImageIndex index;
  std::vector<LabelledFile>& files = index.training;
  if (options.label_mode == "none") {
    if (!options.class_names.empty()) fail("got .class_names, but .label_mode is \"none\"");
    add_images(folder, 0, options.follow_links, files);
  } else {
    index.class_names = classes_in(folder, options.class_names);
    for (std::int32_t label = 0; const std::string& name : index.class_names) {
      add_images(folder / name, label++, options.follow_links, files);
    }
  }
  if (files.empty()) fail(ErrorCode::not_found, "found no .bmp, .gif, .jpeg, .jpg or .png files");
  if (options.validation_split > 0) {
    const auto count =
        static_cast<std::ptrdiff_t>(options.validation_split * static_cast<double>(files.size()));
    if (count == 0) {
      fail("a validation_split of {} leaves none of {} files for validation",
           options.validation_split, files.size());
    }
    if (!std::in_range<std::uint32_t>(options.split_seed))
      fail("split_seed is {}; expected 0 to 2^32 - 1, as in Keras", options.split_seed);
    shuffle_as_numpy(files, static_cast<std::uint32_t>(options.split_seed));
    index.validation.assign(files.end() - count, files.end());
    files.erase(files.end() - count, files.end());
  }
  return index;
}

}  // namespace tenrill::data
