#include "io/checkpoint_folder.h"

#include <charconv>

#include "base/fail.h"
#include "io/files.h"

namespace tenrill::io {
namespace {

namespace fs = std::filesystem;

// Comments, which TensorFlow skips. Files on disk have these words, so they cannot change.
constexpr std::string_view one_checkpoint_mark = "# tenrill checkpoint\n";
constexpr std::string_view manager_mark = "# tenrill CheckpointManager\n";

}  // namespace

StateAuthor state_author(const fs::path& folder) {
  const fs::file_status status = fs::symlink_status(folder / state_file);
  if (!fs::exists(status)) return StateAuthor::nobody;
  if (!fs::is_regular_file(status)) return StateAuthor::stranger;
  const std::string start = read_start(folder / state_file, manager_mark.size());
  if (start.starts_with(one_checkpoint_mark)) return StateAuthor::one_checkpoint;
  return start == manager_mark ? StateAuthor::manager : StateAuthor::stranger;
}

std::string state_text(StateAuthor author, const std::vector<std::string>& prefixes) {
  std::string text(author == StateAuthor::manager ? manager_mark : one_checkpoint_mark);
  text += fmt::format("model_checkpoint_path: \"{}\"\n", prefixes.back());
  for (const std::string& prefix : prefixes) {
    text += fmt::format("all_model_checkpoint_paths: \"{}\"\n", prefix);
  }
  return text;
}

std::optional<std::uint64_t> number_after(std::string_view stem, std::string_view name) {
  if (name.size() <= stem.size()) return std::nullopt;
  std::uint64_t number = 0;
  std::from_chars(name.data() + stem.size() + 1, name.data() + name.size(), number);
  if (name != fmt::format("{}-{}", stem, number)) return std::nullopt;
  return number;
}

std::optional<std::uint64_t> bundle_number(std::string_view file_name) {
  for (const std::string_view suffix : {index_suffix, data_suffix}) {
    if (!file_name.ends_with(suffix)) continue;
    file_name.remove_suffix(suffix.size());
    return file_name == bundle_stem ? 0 : number_after(bundle_stem, file_name);
  }
  return std::nullopt;
}

}  // namespace tenrill::io
