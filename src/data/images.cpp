// Decoding the images of a folder.

#include <tenrill/core/buffer.h>
#include <tenrill/data/sources.h>
#include <tenrill/ops/image.h>

#include <algorithm>
#include <cmath>

#include "base/sizes.h"
#include "core/thread_state.h"
#include "data/image_index.h"
#include "data/pass_state.h"
#include "data/reader.h"
#include "io/file_call.h"
#include "io/file_kind.h"
#include "io/input.h"
#include "ops/common.h"

namespace tenrill::data {
namespace {

void check_image_options(const ImageFolderOptions& options) {
  if (options.height < 1 || options.width < 1) {
    fail("got a size of {} by {}; expected 1 or more", options.height, options.width);
  }
  if (options.channels != 1 && options.channels != 3 && options.channels != 4) {
    fail("got {} channels; expected 1, 3 or 4", options.channels);
  }
  checked_byte_size(DType::float32, {options.height, options.width, options.channels});
  if (options.crop_to_aspect_ratio && options.pad_to_aspect_ratio) {
    fail("got both .crop_to_aspect_ratio and .pad_to_aspect_ratio; expected at most one");
  }
  if (!std::isfinite(options.validation_split) || options.validation_split < 0 ||
      options.validation_split >= 1) {
    fail("validation_split is {}; expected 0 or more, and below 1", options.validation_split);
  }
  // An unknown method is refused now, and not at the first image.
  image::resize(Buffer<float>({1, 1, 1}).freeze(), 1, 1, {.method = options.interpolation});
}

TensorSpec label_spec(const std::string& mode, std::size_t classes) {
  if (mode == "int") return {DType::int32, {}};
  if (mode == "categorical") return {DType::float32, {classes}};
  if (mode != "binary") {
    fail(R"(label_mode is "{}"; expected "int", "categorical", "binary" or "none")", mode);
  }
  if (classes != 2) fail("label_mode is \"binary\", but there are {} classes", classes);
  return {DType::float32, {1}};
}

Tensor label_tensor(std::int32_t label, const std::string& mode, const TensorSpec& spec) {
  if (mode == "int") return ops::int32_scalar(label);
  Buffer<float> values(spec.shape);
  if (mode == "binary") {
    values[0] = static_cast<float>(label);
  } else {
    values[static_cast<std::size_t>(label)] = 1;
  }
  return std::move(values).freeze();
}

// Sizes are worked out in float32, as Keras does, so that they round alike.
Tensor fit_image(const Tensor& pixels, const ImageFolderOptions& options) {
  const auto real = [](std::int64_t size) { return static_cast<float>(size); };
  const auto whole = [](float size) { return static_cast<std::int64_t>(size); };
  const auto resized = [&](const Tensor& part, std::int64_t rows, std::int64_t columns) {
    return ops::convert(image::resize(part, rows, columns, {.method = options.interpolation}),
                        DType::float32);
  };
  const std::int64_t height = pixels.shape()[0];
  const std::int64_t width = pixels.shape()[1];
  if (options.crop_to_aspect_ratio) {
    const auto rows = std::clamp<std::int64_t>(
        whole(real(width * options.height) / real(options.width)), 1, height);
    const auto columns = std::clamp<std::int64_t>(
        whole(real(height * options.width) / real(options.height)), 1, width);
    return resized(image::crop_to_bounding_box(pixels, (height - rows) / 2, (width - columns) / 2,
                                               rows, columns),
                   options.height, options.width);
  }
  if (!options.pad_to_aspect_ratio) return resized(pixels, options.height, options.width);
  const float ratio =
      std::max(real(width) / real(options.width), real(height) / real(options.height));
  const float rows = std::max(real(height) / ratio, 1.F);
  const float columns = std::max(real(width) / ratio, 1.F);
  return image::pad_to_bounding_box(
      resized(pixels, whole(rows), whole(columns)), whole((real(options.height) - rows) / 2),
      whole((real(options.width) - columns) / 2), options.height, options.width);
}

Tensor load_image(const std::string& path, const ImageFolderOptions& options) {
  return io::file_call(fmt::format("data::from_image_folder: \"{}\"", path), [&] {
    const io::Input file(path);
    std::string bytes(file.size(), '\0');
    file.read(0, std::as_writable_bytes(std::span(bytes)));
    io::refuse_lfs_pointer(bytes);
    return fit_image(image::decode_image(Value(bytes).to_tensor(), {.channels = options.channels}),
                     options);
  });
}

// The work is done by C++ and not by a traced function, whose errors would not name the file.
Dataset image_dataset(std::vector<LabelledFile> found, std::size_t classes, bool shuffle,
                      const ImageFolderOptions& options) {
  Dataset positions = range(static_cast<std::int64_t>(found.size()));
  if (shuffle) positions = positions.shuffle(static_cast<std::int64_t>(found.size()));
  Stage stage = stage_after(positions);
  stage.spec = {{DType::float32, {options.height, options.width, options.channels}}};
  stage.names = {"image"};
  if (options.label_mode != "none") {
    stage.spec.push_back(label_spec(options.label_mode, classes));
    stage.names.emplace_back("label");
  }
  const auto load = [files = std::make_shared<const std::vector<LabelledFile>>(std::move(found)),
                     options, spec = stage.spec](std::int64_t position) -> Item {
    const HostScope on_host;
    const auto& [path, label] = files->at(static_cast<std::size_t>(position));
    if (spec.size() == 1) return load_image(path, options);
    return {load_image(path, options), label_tensor(label, options.label_mode, spec[1])};
  };
  stage.build = [positions, load, function = host_function(stage.spec)](const Stage& self,
                                                                        PassState& pass) {
    pass.use_own_threads();
    return dataset_op("ParallelMapDatasetV2",
                      {build(positions, pass), std::vector{pass.host_call(load)},
                       ops::index_scalar(core_count())},
                      self.spec,
                      {{"f", function}, {"preserve_cardinality", true}, {"deterministic", "true"}});
  };
  return DatasetAccess::make(std::move(stage));
}

std::vector<std::filesystem::path> paths_of(const std::vector<LabelledFile>& files) {
  std::vector<std::filesystem::path> paths(files.size());
  std::ranges::transform(files, paths.begin(), &LabelledFile::path);
  return paths;
}

}  // namespace

ImageFolder from_image_folder(const std::filesystem::path& folder,
                              const ImageFolderOptions& options) {
  return io::file_call("data::from_image_folder", folder, [&] {
    const HostScope on_host;
    check_image_options(options);
    const auto [class_names, training, validation] = index_images(folder, options);
    return ImageFolder{image_dataset(training, class_names.size(), options.shuffle, options),
                       image_dataset(validation, class_names.size(), false, options), class_names,
                       paths_of(training), paths_of(validation)};
  });
}

}  // namespace tenrill::data
