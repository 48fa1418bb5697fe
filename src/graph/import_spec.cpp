#include "graph/import_spec.h"

#include <algorithm>
#include <set>

#include "base/fail.h"

namespace tenrill {
namespace {

void check_maps(const proto::GraphDef& definition, const ImportOptions& options) {
  std::set<std::string_view> nodes;
  for (const proto::NodeDef& node : definition.node) nodes.insert(node.name);
  const auto require = [&](const std::string& node, const std::string& key) {
    if (nodes.contains(node)) return;
    fail(ErrorCode::not_found, "the GraphDef has no \"{}\" to replace", key);
  };
  std::set<capi::ImportSpec::TensorName> replaced;
  for (const auto& [key, tensor] : options.input_map) {
    const capi::ImportSpec::TensorName name = split_tensor_name(key);
    require(name.first, key);
    if (!replaced.insert(name).second) {
      fail("input_map replaces \"{}:{}\" twice", name.first, name.second);
    }
  }
  for (const auto& [key, operation] : options.control_map) require(key, key);
}

// The constants are added first, so they must keep clear of the names that are to come.
std::string scope_for_constants(const proto::GraphDef& definition) {
  std::string scope = "inputs";
  const auto is_in_scope = [&](const proto::NodeDef& node) { return node.name.starts_with(scope); };
  while (std::ranges::any_of(definition.node, is_in_scope)) scope += '_';
  return scope + '/';
}

}  // namespace

capi::ImportSpec import_spec(const GraphBuilder& builder, const proto::GraphDef& definition,
                             const ImportOptions& options) {
  check_maps(definition, options);
  // A NameScope is not the import's to rename.
  capi::ImportSpec spec{.prefix = builder.prefix + options.prefix,
                        .default_device = builder.device(),
                        .make_names_unique = options.make_names_unique,
                        .make_prefix_unique = options.make_names_unique && !options.prefix.empty(),
                        .control_inputs = builder.control_inputs,
                        .return_operations = options.return_operations};
  if (spec.prefix.ends_with('/')) spec.prefix.pop_back();
  if (!options.make_names_unique) {
    for (const proto::NodeDef& node : definition.node) {
      spec.new_names.push_back(spec.prefix.empty() ? node.name : spec.prefix + '/' + node.name);
    }
  }
  for (const auto& [name, operation] : options.control_map) {
    spec.control_map.emplace_back(name, GraphAccess::node_in(*builder.graph, operation));
  }
  for (const std::string& name : options.return_tensors) {
    spec.return_tensors.push_back(split_tensor_name(name));
  }
  GraphBuilder constants = builder;
  if (options.prefix.empty()) constants.prefix += scope_for_constants(definition);
  for (const auto& [name, tensor] : options.input_map) {
    spec.input_map.emplace_back(split_tensor_name(name), constants.capture(tensor));
  }
  return spec;
}

}  // namespace tenrill
