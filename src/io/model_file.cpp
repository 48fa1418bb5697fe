#include "io/model_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tenrill/base/limits.h>

#include <set>

#include "base/fail.h"
#include "io/file_kind.h"
#include "io/files.h"
#include "io/model_folder.h"
#include "io/text_proto.h"

namespace tenrill::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t sample_size = 4096;

// By content, since people rename files both ways. A GraphDef has no number in field 1.
bool is_saved_model(std::string_view bytes) {
  if (!looks_like_text(bytes)) return bytes.starts_with('\x08');
  const std::string_view first = skip_to_first_field(bytes);
  return first.starts_with("saved_model_schema_version") || first.starts_with("meta_graphs");
}

template <class Message>
Message parse_or_explain(std::string_view bytes, std::string_view kind) {
  try {
    return proto::parse<Message>(bytes);
  } catch (const Error& error) {
    fail(error.code(), "it is truncated or damaged, or is not a {}: {}", kind, error.what());
  }
}

void require_within_limit(std::uintmax_t size) {
  if (size > limits::max_proto_bytes) {
    fail("it has {} bytes; a graph can have at most {}", size, limits::max_proto_bytes);
  }
}

std::string read_whole(const fs::path& path) {
  std::error_code ignored;
  require_within_limit(fs::file_size(path, ignored));
  return read_start(path, limits::max_proto_bytes);
}

ModelFile read(const fs::path& path) {
  const std::string start = read_start(path, sample_size);
  refuse_other_formats(start, path);
  std::error_code ignored;
  std::string bytes = read_whole(path);

  const bool is_text = looks_like_text(start);
  ModelFile file{fs::absolute(path, ignored), {}, {}};
  if (!is_saved_model(bytes)) {
    file.graph_def = is_text ? graph_def_from_text(bytes) : std::move(bytes);
    return file;
  }
  if (is_text) bytes = saved_model_from_text(bytes);
  file.saved_model = parse_or_explain<proto::SavedModel>(bytes, "SavedModel");
  if (file.saved_model->meta_graphs.empty()) {
    fail(ErrorCode::data_loss, "it is truncated: it has no graph");
  }
  return file;
}

}  // namespace

ModelFile read_model_file(const fs::path& path) {
  if (path.empty()) fail("the path is empty");
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) {
    std::error_code ignored;
    fail_with_errno(error.value(),
                    fmt::format("open \"{}\"", fs::absolute(path, ignored).string()));
  }
  if (fs::is_regular_file(status)) return read(path);
  if (!fs::is_directory(status)) fail("it is neither a file nor a folder");
  const fs::path file = find_saved_model(path);
  return with_context(file.lexically_relative(path).string(), [&] { return read(file); });
}

std::string read_graph_def(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, sample_size);
  refuse_other_formats(start, {});
  require_within_limit(bytes.size());
  if (is_saved_model(bytes)) {
    fail("it is a saved_model.pb, which needs the files beside it. Use Model::load on its folder.");
  }
  return looks_like_text(start) ? graph_def_from_text(bytes) : std::string(bytes);
}

const proto::MetaGraphDef& choose_graph(const proto::SavedModel& saved_model,
                                        const std::vector<std::string>& tags) {
  if (tags.empty() && saved_model.meta_graphs.size() == 1) return saved_model.meta_graphs[0];
  std::set wanted(tags.begin(), tags.end());
  if (wanted.empty()) wanted.insert("serve");
  std::vector<std::string> offered;
  for (const proto::MetaGraphDef& graph : saved_model.meta_graphs) {
    const std::vector<std::string>& own = graph.meta_info_def.tags;
    if (std::set(own.begin(), own.end()) == wanted) return graph;
    offered.push_back(fmt::format("{{{}}}", quoted_list(own)));
  }
  fail(ErrorCode::not_found, "no graph has the tags {{{}}}. It has: {}.", quoted_list(wanted),
       fmt::join(offered, ", "));
}

proto::MetaGraphDef read_meta_graph(const fs::path& path) {
  const std::string start = read_start(path, sample_size);
  refuse_other_formats(start, {});
  std::string bytes = read_whole(path);
  if (looks_like_text(start)) bytes = meta_graph_from_text(bytes);
  auto meta = parse_or_explain<proto::MetaGraphDef>(bytes, "MetaGraphDef");
  if (meta.graph_def.empty())
    fail(ErrorCode::data_loss, "it is not a MetaGraphDef: it has no graph");
  return meta;
}

proto::GraphDef parse_graph_def(std::string_view bytes) {
  auto graph = parse_or_explain<proto::GraphDef>(bytes, "TensorFlow graph");
  if (graph.node.empty())
    fail(ErrorCode::data_loss, "it is not a TensorFlow graph: it has no nodes");
  return graph;
}

}  // namespace tenrill::io
