#include "io/checkpoint.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <set>
#include <sstream>

#include "base/fail.h"
#include "io/files.h"
#include "io/text_proto.h"
#include "proto/checkpoint.h"

namespace tenrill::io {
namespace {

namespace fs = std::filesystem;

bool exists_with(const fs::path& prefix, const char* suffix) {
  std::error_code ignored;
  return fs::is_regular_file(prefix.string() + suffix, ignored);
}

// People edit this file to choose a checkpoint, so the line can be anywhere, or commented out.
std::string quoted_latest(const std::string& text) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!skip_to_first_field(line).starts_with("model_checkpoint_path")) continue;
    const std::size_t open = line.find_first_of("\"'");
    const std::size_t close = open == line.npos ? open : line.find(line[open], open + 1);
    if (close != line.npos) return line.substr(open + 1, close - open - 1);
  }
  fail(ErrorCode::data_loss, "its file \"checkpoint\" has no model_checkpoint_path");
}

// The file "checkpoint" names the latest, often by its path where it was trained.
fs::path latest_in(const fs::path& folder) {
  if (!exists_with(folder, "/checkpoint")) {
    fail(ErrorCode::not_found, "the folder has no file \"checkpoint\". It holds: {}.",
         quoted_list(list_folder(folder)));
  }
  const std::string text = quoted_latest(read_start(folder / "checkpoint", 8192));
  // A backslash is either part of a Windows path, which doubles it, or starts an octal escape.
  std::string name;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_escape = text[at] == '\\' && text[at + 1] >= '0' && text[at + 1] <= '3';
    name += is_escape ? static_cast<char>(std::stoi(text.substr(at + 1, 3), nullptr, 8)) : text[at];
    if (text[at] == '\\' && text[at + 1] == '\\') name.back() = '/';
    if (text[at] == '\\') at += is_escape ? 3 : 1;
  }
  // A path that stays inside the folder is followed, if it leads anywhere. Any other would tie a
  // copied folder to the original.
  const fs::path named = fs::path(name).lexically_normal();
  const bool is_inside = named.is_relative() && !named.empty() && *named.begin() != "..";
  const fs::path here = folder / named.filename();
  const bool follow = is_inside && (exists_with(folder / named, ".index") ||
                                    (!exists_with(here, ".index") && !exists_with(here, "")));
  return follow ? folder / named : here;
}

proto::Map<std::string> names_by_key(const capi::CheckpointReader& reader,
                                     const std::vector<capi::CheckpointEntry>& entries) {
  proto::Map<std::string> names;
  for (const capi::CheckpointEntry& entry : entries) {
    if (entry.key != object_graph_key || entry.dtype != DType::string || entry.shape != Shape()) {
      continue;
    }
    const auto graph =
        proto::parse<proto::TrackableObjectGraph>(reader.read(entry.key).string_at(0));
    for (const proto::TrackableObject& object : graph.nodes) {
      for (const auto& tensor : object.attributes) names[tensor.checkpoint_key] = tensor.full_name;
    }
  }
  return names;
}

// Keras 3 exports each weight a second time, under this key.
bool may_be_copy(const StoredVariable& variable) {
  return variable.key.starts_with("_all_variables/");
}

}  // namespace

fs::path checkpoint_prefix(const fs::path& path) {
  std::error_code ignored;
  fs::path prefix = fs::absolute(path, ignored);
  const std::string extension = prefix.extension();
  if (fs::is_directory(prefix, ignored) &&
      (exists_with(prefix, "/checkpoint") || !exists_with(prefix, ".index"))) {
    return latest_in(prefix);
  }
  if (extension == ".index" || extension == ".meta" || extension.starts_with(".data-")) {
    prefix.replace_extension();
  }
  return prefix;
}

void require_checkpoint(const fs::path& prefix) {
  // Before TensorFlow 0.12, a checkpoint was one file.
  if (!exists_with(prefix, ".index") && !exists_with(prefix, "")) {
    fail(ErrorCode::not_found, "there is no checkpoint: \"{}.index\" is missing", prefix.string());
  }
}

fs::path find_checkpoint(const fs::path& path) {
  fs::path prefix = checkpoint_prefix(path);
  require_checkpoint(prefix);
  return prefix;
}

// TensorFlow takes a prefix both as a pattern and as a path, so no escaping works for both.
CheckpointPrefix::CheckpointPrefix(const fs::path& prefix) : prefix_(prefix) {
  if (prefix.parent_path().string().find_first_of("*?[\\") == std::string::npos) return;
  folder_ = open(prefix.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder_ < 0) fail_with_errno(errno, "open the checkpoint's folder");
  prefix_ = fmt::format("/proc/self/fd/{}/{}", folder_, prefix.filename().string());
}

CheckpointPrefix::~CheckpointPrefix() {
  if (folder_ >= 0) close(folder_);
}

std::vector<StoredVariable> list_variables(const std::string& prefix) {
  return list_variables(capi::CheckpointReader(prefix));
}

std::vector<StoredVariable> list_variables(const capi::CheckpointReader& reader) {
  const std::vector<capi::CheckpointEntry> entries = reader.entries();
  proto::Map<std::string> names = names_by_key(reader, entries);

  std::vector<StoredVariable> variables;
  std::set<std::string> originals;
  for (const capi::CheckpointEntry& entry : entries) {
    if (entry.key == object_graph_key || entry.key.ends_with("/OBJECT_CONFIG_JSON")) continue;
    std::string name = names[entry.key];
    // For a variable that nobody named, its place among the objects says more.
    if (name.empty() || name == "Variable") {
      name = entry.key.substr(0, entry.key.find(value_suffix));
    }
    variables.push_back({entry, name});
    if (!may_be_copy(variables.back())) originals.insert(name);
  }
  std::erase_if(variables, [&](const StoredVariable& variable) {
    return may_be_copy(variable) && originals.contains(variable.name);
  });
  return variables;
}

}  // namespace tenrill::io
