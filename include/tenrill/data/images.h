#pragma once

#include <tenrill/base/export.h>
#include <tenrill/data/dataset.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace tenrill::data {

/// Options of `from_image_folder`. Those that Keras has mean the same here.
struct ImageFolderOptions {
  std::int64_t height = 256;  ///< What each image is resized to.
  std::int64_t width = 256;   ///< Likewise.
  std::int64_t channels = 3;  ///< 1 for grey, 3 for RGB or 4 for RGBA.
  /// "int" for int32 scalars, "categorical" for one-hot float32, "binary" for float32 of shape
  /// `[1]`, or "none" for no labels and every image under the folder.
  std::string label_mode = "int";
  /// The subfolders to read, in the order of their labels. By default all, sorted.
  std::vector<std::string> class_names = {};
  std::string interpolation = "bilinear";  ///< A method of `image::resize`.
  bool crop_to_aspect_ratio = false;       ///< Cut off the sides in place of stretching.
  bool pad_to_aspect_ratio = false;        ///< Add black borders in place of stretching.
  bool shuffle = true;  ///< Whether `images` has all its files in a new order in each pass.
  /// The share of the files that goes to `validation`, drawn at random even without `shuffle`.
  double validation_split = 0;
  /// Decides that draw. Keras, with `shuffle=True`, draws the same files from the same `seed`.
  std::int64_t split_seed = 0;
  bool follow_links = false;  ///< Also read folders that are linked from within a class's folder.
};

/// What `from_image_folder` found.
struct ImageFolder {
  /// Items of an "image", float32 `[height, width, channels]` from 0 to 255, and a "label".
  Dataset images;
  /// The same for the files that were split off, in one order. Empty with no split.
  Dataset validation;
  /// The subfolder of each label.
  std::vector<std::string> class_names;
  /// The files of `images`, in the order that it has when it is not shuffled.
  std::vector<std::filesystem::path> files;
  /// The files of `validation`, in its order.
  std::vector<std::filesystem::path> validation_files;
};

/// The BMP, GIF, JPEG and PNG files in a folder that has a subfolder for each class, as Keras's
/// `image_dataset_from_directory` reads them, but not batched. They are listed now, and decoded on
/// all cores as they are needed. An error names its file.
TENRILL_API ImageFolder from_image_folder(const std::filesystem::path& folder,
                                          const ImageFolderOptions& options = {});

}  // namespace tenrill::data
