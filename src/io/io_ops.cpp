#include "io/io_ops.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "base/fail.h"
#include "io/graph_map.h"
#include "io/io_kinds.h"
#include "io/own_paths.h"
#include "io/restore.h"
#include "io/saved_model_files.h"

namespace tenrill::io {
namespace {

using Excuse = std::function<bool(const GraphMap::Place&)>;

std::vector<IoOp> unexcused_ops(const GraphMap& graph, const Excuse& is_excused) {
  std::map<std::string_view, IoOp> by_op;
  for (const GraphMap::Place& place : graph.places()) {
    const proto::NodeDef& node = *place.node;
    const std::optional<IoKind> kind = io_kind_of(node);
    if (!kind || is_excused(place)) continue;
    ++by_op.try_emplace(node.op, IoOp{node.op, *kind, node.name}).first->second.count;
  }
  std::vector<IoOp> all;
  all.reserve(by_op.size());
  for (auto& [op, found] : by_op) all.push_back(std::move(found));
  return all;
}

bool is_part_of_a_saver(std::string_view op) {
  return op.starts_with("Restore") || op == "Save" || op == "SaveV2" || op == "SaveSlices" ||
         op == "MergeV2Checkpoints";
}

// Which input is the path, for the ops that loading needs.
std::optional<std::size_t> path_input_of(std::string_view op) {
  if (op.starts_with("InitializeTableFromTextFile")) return 1;
  if (op.starts_with("Restore") || op == "ReadFile" || op == "TextLineDataset") return 0;
  return std::nullopt;
}

// One run of the graph while it loads.
class LoadStep {
 public:
  LoadStep(const GraphMap& graph, const std::string& target, std::span<const std::string> fed)
      : nodes_(graph.reach({&target, 1})), paths_(graph, fed) {}

  [[nodiscard]] bool runs(const proto::NodeDef* node) const { return nodes_.contains(node); }

  bool goes_outside_at(const GraphMap::Place& place) {
    if (!runs(place.node)) return false;
    const std::optional<std::size_t> path = path_input_of(place.node->op);
    return !path || *path >= place.node->input.size() ||
           !paths_.holds_one(place.scope, place.node->input[*path]);
  }

 private:
  std::unordered_set<const proto::NodeDef*> nodes_;
  OwnPaths paths_;
};

void add_tensor_names(const proto::TensorInfo& info, std::vector<std::string>& names) {
  names.push_back(info.name);
  if (const auto& sparse = info.coo_sparse) {
    names.insert(names.end(), {sparse->values_tensor_name, sparse->indices_tensor_name,
                               sparse->dense_shape_tensor_name});
  }
  if (!info.composite_tensor) return;
  for (const proto::TensorInfo& part : info.composite_tensor->components)
    add_tensor_names(part, names);
}

}  // namespace

std::vector<IoOp> io_ops_in(const proto::GraphDef& graph) {
  return unexcused_ops(GraphMap(graph), [](const GraphMap::Place&) { return false; });
}

std::vector<IoOp> io_ops_in(const proto::GraphDef& graph, const proto::MetaGraphDef& meta_graph,
                            std::vector<std::string> fetches) {
  const GraphMap map(graph);
  for (const auto& [name, signature] : meta_graph.signature_def) {
    if (name.starts_with("__saved_model_")) continue;  // these cannot be called
    for (const auto& [key, output] : signature.outputs) add_tensor_names(output, fetches);
  }
  const auto called = map.reach(fetches);

  std::vector<std::string> assets;
  for (const proto::AssetFileDef& file : asset_files_of(meta_graph))
    assets.push_back(file.tensor_info.name);
  std::vector<std::string> all_paths = assets;
  all_paths.push_back(meta_graph.saver_def.filename_tensor_name);
  LoadStep restore(map, meta_graph.saver_def.restore_op_name, all_paths);
  LoadStep init(map, init_op_of(meta_graph), assets);

  return unexcused_ops(map, [&](const GraphMap::Place& place) {
    if (called.contains(place.node)) return false;
    if (!restore.runs(place.node) && !init.runs(place.node))
      return is_part_of_a_saver(place.node->op);
    return !restore.goes_outside_at(place) && !init.goes_outside_at(place);
  });
}

void refuse_io(const std::vector<IoOp>& ops) {
  if (ops.empty()) return;
  std::string list;
  for (const IoOp& each : ops) {
    std::string what(to_string(each.kind));
    std::ranges::replace(what, '_', ' ');
    list += fmt::format("{}{} at {:?} ({})", list.empty() ? "" : ", ", each.op, each.node, what);
  }
  fail(ErrorCode::permission_denied, "refuse_io is set, and it has {}", list);
}

}  // namespace tenrill::io
