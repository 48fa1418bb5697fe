// Image folders, against Keras.

#include "data/helpers.h"

namespace data_test {
namespace {

using ImageFolders = WithFiles;

data::ImageFolder small_images(data::ImageFolderOptions options) {
  options.height = 9;
  options.width = 14;
  return data::from_image_folder(sample("images"), options);
}

TEST_F(ImageFolders, GiveKerassImagesAndLabels) {
  const auto expect = [](const char* name, data::ImageFolderOptions options) {
    options.shuffle = false;
    expect_items(small_images(options).images, name, 1e-5);
  };
  expect("images", {});
  expect("images_grey", {.channels = 1, .label_mode = "categorical"});
  expect("images_cropped", {.interpolation = "bicubic", .crop_to_aspect_ratio = true});
  expect("images_padded", {.pad_to_aspect_ratio = true});
  expect("images_binary", {.label_mode = "binary", .class_names = {"emu", "Dog"}});
  expect("images_unlabelled", {.label_mode = "none", .interpolation = "area"});
  EXPECT_EQ(small_images({}).class_names, (Strings{"Dog", "cat", "emu"}));
}

TEST_F(ImageFolders, SplitAsKerasDoes) {
  const data::ImageFolder found = small_images({.validation_split = 0.35, .split_seed = 5});
  expect_items(found.validation, "images_validation", 1e-5);
  const auto relative = [&](const std::vector<std::filesystem::path>& paths) {
    Strings files;
    for (const auto& path : paths) files.push_back(path.lexically_relative(sample("images")));
    return files;
  };
  EXPECT_EQ(relative(found.files), answer("training_files").to_vector<std::string>());
  EXPECT_EQ(relative(found.validation_files), answer("validation_files").to_vector<std::string>());
  EXPECT_TRUE(elements<float>(small_images({}).validation).empty());
}

TEST_F(ImageFolders, ShuffleImagesWithTheirLabels) {
  const auto labelled = [](const Dataset& images, std::int64_t pass) {
    std::vector<std::pair<std::vector<float>, int>> all;
    for (const auto& [image, label] : images.prefetch().iterate({pass})) {
      all.emplace_back(image.to_vector<float>(), label.item<int>());
    }
    return all;
  };
  const Dataset shuffled = small_images({}).images;
  EXPECT_TRUE(labelled(shuffled, 0) != labelled(shuffled, 1));
  EXPECT_TRUE(std::ranges::is_permutation(labelled(shuffled, 0),
                                          labelled(small_images({.shuffle = false}).images, 0)));
}

TEST_F(ImageFolders, NameTheFileThatIsNoImage) {
  std::filesystem::copy(sample("images"), folder.path(), std::filesystem::copy_options::recursive);
  support::write_file(folder / "emu/._e.png", "metadata");
  std::filesystem::create_directory_symlink(folder / "emu", folder / "emu/loop");
  std::filesystem::create_directory_symlink(folder / "Dog", folder / "emu/more");
  EXPECT_EQ(data::from_image_folder(folder.path()).images.size(), 9);
  EXPECT_EQ(data::from_image_folder(folder.path(), {.follow_links = true}).images.size(), 11);
  support::write_file(folder / "cat/b.png", "<html>");
  EXPECT_ERROR(elements<float>(data::from_image_folder(folder.path(), {4, 4}).images), "cat/b.png",
               "image file format");
}

TEST_F(ImageFolders, RefuseABmpFileWithAPalette) {
  // One pixel of 8 bits, which stands for red.
  const std::array<std::int32_t, 15> words{62, 0, 58, 40, 1, 1, 0x80001,
                                           0,  4, 0,  0,  1, 0, 0xFF0000};
  support::write_file(
      folder / "red.bmp",
      "BM" + std::string(reinterpret_cast<const char*>(words.data()), sizeof words));
  EXPECT_ERROR(
      elements<float>(data::from_image_folder(folder.path(), {.label_mode = "none"}).images),
      "red.bmp", "palette");
}

TEST_F(ImageFolders, RefuseWrongOptions) {
  EXPECT_ERROR(small_images({.channels = 2}), "2 channels");
  EXPECT_ERROR(small_images({.label_mode = "sparse"}), "\"sparse\"; expected \"int\"");
  EXPECT_ERROR(small_images({.label_mode = "binary"}), "3 classes");
  EXPECT_ERROR(small_images({.class_names = {"dog"}}), "no subfolder \"dog\"", "\"Dog\"");
  EXPECT_ERROR(small_images({.interpolation = "cubic"}), "cubic");
  EXPECT_ERROR(small_images({.validation_split = 0.01}), "none of 9 files");
  EXPECT_ERROR(data::from_image_folder(sample("images/emu")), "no subfolders");
  EXPECT_ERROR(data::from_image_folder(folder.path(), {.label_mode = "none"}), "found no .bmp");
  EXPECT_ERROR_CODE(data::from_image_folder(folder / "absent"), not_found);
}

}  // namespace
}  // namespace data_test
