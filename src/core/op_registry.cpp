// Looking ops up in the runtime, and adding to them.

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>

#include "base/fail.h"
#include "capi/graph.h"
#include "core/detour.h"
#include "core/op.h"
#include "core/thread_state.h"

namespace tenrill {
namespace {

// Ops are looked up one by one, since a program uses a few dozen of nearly two thousand.
struct Registry {
  capi::Graph empty_graph;  // the C API answers for one op only through a graph
  std::mutex mutex;
  std::unordered_map<std::string, Op> ops;
};

const Op* look_up(const std::string& type) {
  static auto* const registry = new Registry;
  const std::scoped_lock lock(registry->mutex);
  auto found = registry->ops.find(type);
  if (found == registry->ops.end()) {
    const std::optional<std::string> bytes = registry->empty_graph.op_def(type);
    if (!bytes || type.find('\0') != std::string::npos) return nullptr;
    found = registry->ops.emplace(type, proto::parse<proto::OpDef>(*bytes)).first;
  }
  return &found->second;
}

// oneDNN's kernels for these index their inputs' shapes without looking at the rank.
std::span<const int> required_ranks(std::string_view op) {
  static constexpr std::array<int, 3> images{4, 4, 4};
  static constexpr std::array<int, 3> volumes{5, 5, 5};
  static constexpr std::array<int, 3> images_to_input{1, 4, 4};
  static constexpr std::array<int, 3> images_to_filter{4, 1, 4};
  static constexpr std::array<int, 3> volumes_to_input{1, 5, 5};
  static constexpr std::array<int, 3> volumes_to_filter{5, 1, 5};
  static const auto* const ranks = new std::unordered_map<std::string_view, std::span<const int>>{
      {"Conv2D", images},
      {"DepthwiseConv2dNative", images},
      {"MaxPool", images},
      {"MaxPoolGrad", images},
      {"AvgPool", images},
      {"LRN", images},
      {"Conv3D", volumes},
      {"MaxPool3D", volumes},
      {"MaxPool3DGrad", volumes},
      {"AvgPool3D", volumes},
      {"AvgPoolGrad", images_to_input},
      {"Conv2DBackpropInput", images_to_input},
      {"DepthwiseConv2dNativeBackpropInput", images_to_input},
      {"Conv2DBackpropFilter", images_to_filter},
      {"DepthwiseConv2dNativeBackpropFilter", images_to_filter},
      {"AvgPool3DGrad", volumes_to_input},
      {"Conv3DBackpropInputV2", volumes_to_input},
      {"Conv3DBackpropFilterV2", volumes_to_filter}};
  const auto found = ranks->find(op);
  return found == ranks->end() ? std::span<const int>() : found->second;
}

std::vector<std::string> names_in(std::string_view op_list) {
  std::vector<std::string> names;
  for (const proto::OpDef& op : proto::parse<proto::OpList>(op_list).op) names.push_back(op.name);
  std::ranges::sort(names);
  return names;
}

}  // namespace

Op::Op(proto::OpDef definition)
    : def(std::move(definition)),
      ranks(required_ranks(def.name)),
      has_seed(def.is_stateful && find_attribute("seed2") != nullptr),
      has_shared_name(find_attribute("shared_name") != nullptr),
      adds_axis(def.name == "ExpandDims" || def.name == "OneHot" || def.name == "Pack"),
      has_detours(can_need_detour(def.name)),
      effect(own_effect(def)),
      control(control_of(def.name)) {
  for (std::size_t position = 0; position < def.input_arg.size(); ++position) {
    uses.push_back(input_use(def.name, def.is_stateful, position));
  }
}

const proto::AttrDef* Op::find_attribute(std::string_view name) const {
  const auto found = std::ranges::find(def.attr, name, &proto::AttrDef::name);
  return found == def.attr.end() ? nullptr : &*found;
}

const Op* find_op(std::string_view type) {
  auto& seen = workspace().ops;
  if (const auto found = seen.find(type); found != seen.end()) return found->second;
  const Op* op = look_up(std::string(type));
  if (op != nullptr) seen.emplace(op->def.name, op);
  return op;
}

const Op& require_op(std::string_view type) {
  const Op* op = find_op(type);
  if (op == nullptr) {
    fail(ErrorCode::not_found,
         "TensorFlow {} has no op \"{}\". It may be newer than this runtime, or need "
         "load_op_library.",
         capi::api().version, type);
  }
  return *op;
}

bool has_op(std::string_view op) { return find_op(op) != nullptr; }

std::string op_def(std::string_view op) { return proto::serialize(require_op(op).def); }

std::vector<std::string> op_names() { return names_in(capi::all_ops()); }

std::vector<std::string> load_op_library(const std::filesystem::path& path) {
  return with_context(fmt::format("load_op_library(\"{}\")", path.string()), [&] {
    if (path.empty()) fail("the path is empty");  // the loader would take it for this program
    // A bare file name would be looked for on the loader's path instead of here, and TensorFlow
    // finds no ops in a library that it has loaded under another spelling.
    std::error_code error;
    const auto file = std::filesystem::canonical(path, error);
    if (error) fail(ErrorCode::not_found, "{}", error.message());
    return names_in(capi::load_op_library(file));
  });
}

}  // namespace tenrill
