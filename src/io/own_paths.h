#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "io/graph_map.h"

namespace tenrill::io {

/// Tells whether a tensor can only ever hold a path that the loader feeds. In doubt, it cannot.
class OwnPaths {
 public:
  OwnPaths(const GraphMap& graph, std::span<const std::string> fed);

  bool holds_one(GraphMap::Scope scope, std::string_view input, int depth = 0);

 private:
  bool trace(GraphMap::Scope scope, std::string_view input, int depth);
  bool is_given_one(GraphMap::Scope function, std::string_view argument, int depth);
  bool is_assigned_only_one(const proto::NodeDef& variable, int depth);

  const GraphMap* graph_;
  std::set<std::string_view> fed_;
  std::multimap<std::string_view, const proto::NodeDef*> consumers_;  // in the graph itself
  std::map<std::string, int> variables_named_;
  std::map<std::pair<GraphMap::Scope, std::string_view>, bool> known_;
};

}  // namespace tenrill::io
