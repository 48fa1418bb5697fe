#include "io/file_kind.h"

#include <string>

#include "base/fail.h"

namespace tenrill::io {
namespace {

[[noreturn]] void refuse(std::string_view what, std::string_view advice) {
  fail("it is {}, not a SavedModel or a frozen graph. {}", what, advice);
}

constexpr std::string_view open_as_keras =
    "Give its path to Model::load or keras::load, or make a SavedModel of it with `tenrill "
    "convert`.";
constexpr std::string_view unpack = "Unpack it, and load the folder that has saved_model.pb.";

// ONNX starts with field 1, its format's version. A SavedModel's is 1; ONNX is past 2.
bool starts_like_onnx(std::string_view start) {
  constexpr std::string_view next_fields = "\x12\x1a\x22\x28\x32\x3a\x42";
  return start.size() > 2 && start[0] == '\x08' && start[1] > 2 && start[1] < 32 &&
         next_fields.find(start[2]) != std::string_view::npos;
}

void refuse_by_content(std::string_view start, const std::filesystem::path& name) {
  const auto has = [start](std::string_view part) { return start.find(part) != start.npos; };
  if (start.starts_with("PK\x03\x04")) {
    if (has("metadata.json") || has("config.json") || name.extension() == ".keras") {
      refuse("a Keras archive (.keras)", open_as_keras);
    }
    if (has("data.pkl")) refuse("a PyTorch file", "Run it with LibTorch.");
    refuse("a zip archive", unpack);
  }
  if (start.starts_with("\x89HDF")) refuse("a Keras HDF5 file (.h5)", open_as_keras);
  if (start.size() >= 8 && start.substr(4, 4) == "TFL3") {
    refuse("a TensorFlow Lite model (.tflite)",
           "Run it with LiteRT, or load the SavedModel that it was converted from.");
  }
  if (starts_like_onnx(start)) {
    refuse("an ONNX model (.onnx)", "Run it with ONNX Runtime, or convert it to a SavedModel.");
  }
  if (start.starts_with("\x1f\x8b")) refuse("a gzip archive", unpack);
  if (start.size() >= 262 && start.substr(257, 5) == "ustar") refuse("a tar archive", unpack);
  if (start.starts_with("\x93NUMPY")) refuse("a NumPy array (.npy)", "Read it with load_npy.");
  const std::size_t first = start.find_first_not_of(" \t\r\n");
  const std::string_view text = first == std::string_view::npos ? "" : start.substr(first);
  if (text.starts_with("<!DOCTYPE") || text.starts_with("<!doctype") || text.starts_with("<html")) {
    refuse("a web page", "The download probably saved the page instead of the file.");
  }
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    refuse("UTF-16 text", "Save it as UTF-8.");
  }
}

void refuse_by_name(const std::filesystem::path& name) {
  const std::string extension = name.extension().string();
  if (extension == ".meta" || extension == ".index" || extension.starts_with(".data-")) {
    refuse("part of a checkpoint",
           "Open its .meta file with MetaGraph::load or, in Python, restore it and save a "
           "SavedModel.");
  }
  if (name.filename() == "keras_metadata.pb" || name.filename() == "fingerprint.pb") {
    refuse("one of a SavedModel's side files", "Load the folder that it is in.");
  }
  if (extension == ".tflite" || extension == ".onnx" || extension == ".keras" ||
      extension == ".h5" || extension == ".json") {
    refuse(fmt::format("a {} file, by its name", extension), "Export the model as a SavedModel.");
  }
}

}  // namespace

void refuse_lfs_pointer(std::string_view start) {
  if (start.starts_with("version https://git-lfs")) {
    fail(ErrorCode::data_loss,
         "it is a Git LFS pointer, not the file itself. Run `git lfs pull` to fetch it.");
  }
}

void refuse_other_formats(std::string_view start, const std::filesystem::path& name) {
  if (start.empty()) fail(ErrorCode::data_loss, "it is empty: truncated, or not yet written");
  refuse_lfs_pointer(start);
  refuse_by_content(start, name);
  refuse_by_name(name);
}

}  // namespace tenrill::io
