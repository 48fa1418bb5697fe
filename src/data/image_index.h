#pragma once

#include <tenrill/data/images.h>

// Finding a folder's images and their labels, in Keras's order.
namespace tenrill::data {

struct LabelledFile {
  std::string path;
  std::int32_t label = 0;
};

struct ImageIndex {
  std::vector<std::string> class_names;
  std::vector<LabelledFile> training;
  std::vector<LabelledFile> validation;
};

ImageIndex index_images(const std::filesystem::path& folder, const ImageFolderOptions& options);

}  // namespace tenrill::data
