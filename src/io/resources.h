#pragma once

#include <tenrill/core/tensor.h>

#include <string>
#include <vector>

#include "graph/session_state.h"
#include "proto/graph.h"

// A model's variables and tables as plain tensors, which move between sessions with no copy.
namespace tenrill::io {

struct Resource {
  proto::NodeDef node;         ///< The node that makes it.
  std::vector<Tensor> values;  ///< A variable's value, or a table's keys and values.

  [[nodiscard]] bool is_table() const { return node.op.find("Table") != std::string::npos; }
};

/// Resources, by the names of their nodes.
using State = proto::Map<Resource>;

/// A node with attributes.
proto::NodeDef make_node(std::string name, std::string op, std::vector<std::string> inputs,
                         const Attributes& attributes = {});

/// Any text as the name of a node, with "_" for each byte that one cannot have.
std::string node_name(std::string name);

/// The node that reads a resource, with an output for each of its values.
proto::NodeDef reader_of(const Resource& resource, std::string name);
/// The node that sets a resource to the tensors `values`.
proto::NodeDef writer_of(const Resource& resource, std::string name,
                         const std::vector<std::string>& values);
/// The dtypes of a resource's values.
std::vector<DType> dtypes_of(const Resource& resource);

/// Nodes to add to a graph that has the resources, so that the two calls below work on it.
proto::GraphDef accessors(const State& state);

/// Fills in the values of each of `state` from the session.
void read_state(const SessionState& session, State& state);

/// Sets each of `state` in the session.
void write_state(const SessionState& session, const State& state);

}  // namespace tenrill::io
