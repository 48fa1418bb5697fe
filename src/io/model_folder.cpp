#include "io/model_folder.h"

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "base/fail.h"
#include "base/natural_order.h"
#include "io/files.h"

namespace tenrill::io {
namespace {

namespace fs = std::filesystem;

// Empty if there is none.
fs::path saved_model_in(const fs::path& folder) {
  for (const char* name : {"saved_model.pb", "saved_model.pbtxt"}) {
    std::error_code ignored;
    if (fs::is_regular_file(folder / name, ignored)) return folder / name;
  }
  return {};
}

bool is_number(std::string_view name) {
  return name.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string what_it_holds(const fs::path& folder, const std::vector<std::string>& names) {
  const auto has = [&](std::string_view suffix) {
    return std::ranges::any_of(names, [&](const auto& name) { return name.ends_with(suffix); });
  };
  if (has("variables.index") && !saved_model_in(folder / "..").empty()) {
    return "It is the variables of a SavedModel: load the folder above it.";
  }
  if (has("config.json") && has(".weights.h5")) {
    return "It is an unzipped Keras archive (.keras). Open it with keras::load.";
  }
  if (has(".pb") && !has("keras_metadata.pb") && !has("fingerprint.pb")) {
    return fmt::format("For a frozen graph, give the path of its file. It holds: {}.",
                       quoted_list(names));
  }
  if (has(".index")) return "It is a checkpoint. In Python, restore it and save a SavedModel.";
  return names.empty() ? "It is empty." : fmt::format("It holds: {}.", quoted_list(names));
}

}  // namespace

fs::path find_saved_model(const fs::path& folder) {
  if (fs::path file = saved_model_in(folder); !file.empty()) return file;
  const std::vector<std::string> names = list_folder(folder);
  std::vector<std::string> models;
  std::ranges::copy_if(names, std::back_inserter(models), [&](const std::string& name) {
    return !saved_model_in(folder / name).empty();
  });
  if (models.empty()) {
    fail(ErrorCode::not_found, "the folder has no saved_model.pb. {}",
         what_it_holds(folder, names));
  }
  if (std::ranges::none_of(models, is_number)) {
    fail(ErrorCode::not_found, "the folder has no saved_model.pb, but these in it do: {}.",
         quoted_list(models));
  }
  std::erase_if(models, std::not_fn(is_number));
  return saved_model_in(folder / std::ranges::max(models, natural_less));
}

}  // namespace tenrill::io
