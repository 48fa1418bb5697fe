#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "proto/graph.h"
#include "proto/saved_model.h"

// Finding and reading the file that holds a model's graph.
namespace tenrill::io {

/// A SavedModel or a frozen graph, whichever the file's content is.
struct ModelFile {
  std::filesystem::path path;                    ///< The file that was read; absolute.
  std::optional<proto::SavedModel> saved_model;  ///< Its variables are beside `path`.
  std::string graph_def;                         ///< Binary, if it is a frozen graph.
};

/// Reads the model that a user means by `path`. If there is none, says what is there instead.
ModelFile read_model_file(const std::filesystem::path& path);

/// As above, for a frozen graph in memory.
std::string read_graph_def(std::string_view bytes);

/// The graph with these tags; with none, the only one or else that for serving.
const proto::MetaGraphDef& choose_graph(const proto::SavedModel& saved_model,
                                        const std::vector<std::string>& tags);

/// Reads a MetaGraphDef, binary or text.
proto::MetaGraphDef read_meta_graph(const std::filesystem::path& path);

/// Parses a binary GraphDef, and explains a failure.
proto::GraphDef parse_graph_def(std::string_view bytes);

}  // namespace tenrill::io
