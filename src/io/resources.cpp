#include "io/resources.h"

#include <algorithm>
#include <cctype>

#include "base/fail.h"

namespace tenrill::io {
namespace {

const RunSettings no_timeout{.timeout = std::chrono::milliseconds(0)};

std::string accessor(const Resource& resource, std::string_view role) {
  return fmt::format("tenrill.state/{}/{}", resource.node.name, role);
}

std::string value_name(const Resource& resource, std::size_t index) {
  return accessor(resource, fmt::format("value{}", index));
}

}  // namespace

proto::NodeDef make_node(std::string name, std::string op, std::vector<std::string> inputs,
                         const Attributes& attributes) {
  proto::NodeDef node;
  node.name = std::move(name);
  node.op = std::move(op);
  node.input = std::move(inputs);
  for (const auto& [key, value] : attributes) {
    node.attr[key] = proto::parse<proto::AttrValue>(value.serialized());
  }
  return node;
}

std::string node_name(std::string name) {
  std::ranges::replace_if(
      name,
      [](unsigned char c) {
        return c >= 128 || (std::isalnum(c) == 0 && c != '/' && c != '.' && c != '-');
      },
      '_');
  return name.empty() || std::isalnum(name[0]) == 0 ? "n" + name : name;
}

std::vector<DType> dtypes_of(const Resource& resource) {
  const auto dtype = [&](const char* name) {
    const auto found = resource.node.attr.find(name);
    if (found == resource.node.attr.end() || !found->second.type) {
      fail(R"(node "{}" lacks "{}")", resource.node.name, name);
    }
    return *found->second.type;
  };
  if (resource.is_table()) return {dtype("key_dtype"), dtype("value_dtype")};
  return {dtype("dtype")};
}

proto::NodeDef reader_of(const Resource& resource, std::string name) {
  const std::vector<DType> dtypes = dtypes_of(resource);
  const std::vector inputs{resource.node.name};
  if (resource.is_table()) {
    return make_node(std::move(name), "LookupTableExportV2", inputs,
                     {{"Tkeys", dtypes[0]}, {"Tvalues", dtypes[1]}});
  }
  if (resource.node.op == "VarHandleOp") {
    return make_node(std::move(name), "ReadVariableOp", inputs, {{"dtype", dtypes[0]}});
  }
  return make_node(std::move(name), "Identity", inputs, {{"T", dtypes[0]}});
}

proto::NodeDef writer_of(const Resource& resource, std::string name,
                         const std::vector<std::string>& values) {
  const std::vector<DType> dtypes = dtypes_of(resource);
  std::vector inputs{resource.node.name};
  inputs.insert(inputs.end(), values.begin(), values.end());
  if (resource.is_table()) {
    return make_node(std::move(name), "LookupTableImportV2", inputs,
                     {{"Tin", dtypes[0]}, {"Tout", dtypes[1]}});
  }
  if (resource.node.op == "VarHandleOp") {
    return make_node(std::move(name), "AssignVariableOp", inputs, {{"dtype", dtypes[0]}});
  }
  return make_node(std::move(name), "Assign", inputs,
                   {{"T", dtypes[0]}, {"validate_shape", false}});
}

proto::GraphDef accessors(const State& state) {
  proto::GraphDef graph;
  for (const auto& [name, resource] : state) {
    std::vector<std::string> values;
    for (const DType dtype : dtypes_of(resource)) {
      values.push_back(value_name(resource, values.size()));
      graph.node.push_back(make_node(values.back(), "Placeholder", {}, {{"dtype", dtype}}));
    }
    graph.node.push_back(reader_of(resource, accessor(resource, "read")));
    graph.node.push_back(writer_of(resource, accessor(resource, "write"), values));
  }
  return graph;
}

void read_state(const SessionState& session, State& state) {
  std::vector<capi::Output> fetches;
  for (auto& [name, resource] : state) {
    const capi::Operation reader = session.graph().operation(accessor(resource, "read"));
    resource.values.resize(dtypes_of(resource).size());
    for (int index = 0; index < std::ssize(resource.values); ++index)
      fetches.push_back({reader, index});
  }
  std::vector<Tensor> values(fetches.size());
  session.run({}, fetches, values, {}, no_timeout);
  auto next = values.begin();
  for (auto& [name, resource] : state) {
    for (Tensor& value : resource.values) value = *next++;
  }
}

void write_state(const SessionState& session, const State& state) {
  const GraphState& graph = session.graph();
  std::vector<FedValue> feeds;
  std::vector<capi::Operation> writers;
  for (const auto& [name, resource] : state) {
    writers.push_back(graph.operation(accessor(resource, "write")));
    for (std::size_t i = 0; i < resource.values.size(); ++i) {
      feeds.push_back(
          {{graph.output(value_name(resource, i)), InputUse::keeps}, &resource.values[i]});
    }
  }
  session.run(feeds, {}, {}, writers, no_timeout);
}

}  // namespace tenrill::io
