#include "io/saved_model_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/fail.h"
#include "io/file_kind.h"
#include "io/files.h"

namespace tenrill::io {
namespace {

namespace fs = std::filesystem;

// A pointer in place of a vocabulary would load, and give wrong answers.
void require_real_file(const fs::path& model_folder, const fs::path& name) {
  std::error_code ignored;
  const fs::file_status status = fs::status(model_folder / name, ignored);
  if (!fs::exists(status)) {
    fail(ErrorCode::not_found,
         "{} is missing. A SavedModel is a whole folder: copy saved_model.pb together with "
         "variables/ and assets/.",
         name.string());
  }
  if (!fs::is_regular_file(status)) return;
  constexpr std::size_t sample = 64;
  with_context(name.string(), [&] { refuse_lfs_pointer(read_start(model_folder / name, sample)); });
}

// Shards are called variables.data-00000-of-00002 and so on. With none, it is the first of one.
int shard_count(const fs::path& folder) {
  constexpr std::string_view pattern = "variables.data-00000-of-00000";
  constexpr std::size_t digits = 5;
  std::map<int, int> present;
  for (const std::string& name : list_folder(folder)) {
    int count = 0;
    if (name.size() != pattern.size() || !name.starts_with("variables.data-")) continue;
    std::from_chars(&name[name.size() - digits], name.data() + name.size(), count);
    // Saving over an older model can leave its shards behind, so any complete set will do.
    if (++present[count] == count) return count;
  }
  return present.empty() ? 1 : present.begin()->first;
}

}  // namespace

fs::path find_variables(const fs::path& model_folder) {
  const fs::path folder = model_folder / "variables";
  require_real_file(model_folder, "variables/variables.index");
  for (int shard = 0, count = shard_count(folder); shard < count; ++shard) {
    require_real_file(model_folder,
                      fmt::format("variables/variables.data-{:05}-of-{:05}", shard, count));
  }
  return folder / "variables";
}

bool has_variables(const fs::path& model_folder) {
  std::error_code ignored;
  return fs::exists(model_folder / "variables/variables.index", ignored);
}

std::vector<proto::AssetFileDef> asset_files_of(const proto::MetaGraphDef& graph) {
  std::vector<proto::AssetFileDef> files = graph.asset_file_def;
  // Where TensorFlow 1 lists them.
  const auto collection = graph.collection_def.find("saved_model_assets");
  if (files.empty() && collection != graph.collection_def.end()) {
    for (const proto::Any& any : collection->second.any_list.value) {
      files.push_back(proto::parse<proto::AssetFileDef>(any.value));
    }
  }
  return files;
}

std::vector<Asset> find_assets(const fs::path& model_folder, const proto::MetaGraphDef& graph) {
  std::vector<Asset> assets;
  for (const proto::AssetFileDef& file : asset_files_of(graph)) {
    const fs::path name = "assets" / fs::path(file.filename).relative_path();
    if (std::ranges::count(name, fs::path("..")) > 0)
      fail(ErrorCode::permission_denied, "the asset {:?} points outside assets/", file.filename);
    require_real_file(model_folder, name);
    assets.push_back({file.tensor_info.name, model_folder / name});
  }
  return assets;
}

}  // namespace tenrill::io
