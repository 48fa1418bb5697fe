#pragma once

/// @file
/// Scopes that say where and how this thread's ops are added. Make them local variables: they must
/// end in the reverse order of their start, on the thread that started them.

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/graph/operation.h>

#include <memory>
#include <string_view>
#include <vector>

namespace tenrill {

namespace detail {

class GraphBuilder;

// Every scope puts a changed copy of the thread's builder in its place for a while.
class TENRILL_API BuilderScope {
 public:
  BuilderScope(const BuilderScope&) = delete;
  BuilderScope& operator=(const BuilderScope&) = delete;

 protected:
  explicit BuilderScope(std::unique_ptr<GraphBuilder> builder);
  ~BuilderScope();

 private:
  std::unique_ptr<GraphBuilder> builder_;  // null when ops run eagerly
  GraphBuilder* outer_;
};

}  // namespace detail

/// While it lives, this thread's ops are added to a graph instead of running, and give symbolic
/// tensors. An eager tensor that one of them takes is copied into the graph as a constant.
class TENRILL_API GraphScope : detail::BuilderScope {
 public:
  /// Keeps the graph alive.
  explicit GraphScope(const Graph& graph);
};

/// While it lives, the names of new operations start with "name/". Like the two scopes below, it
/// does nothing when ops run eagerly.
class TENRILL_API NameScope : detail::BuilderScope {
 public:
  /// A name that was used before becomes "name_1". One that ends with a slash is the whole
  /// prefix, as it is: the way back into an earlier scope.
  explicit NameScope(std::string_view name);
};

/// While it lives, new operations run only after some others have.
class TENRILL_API ControlDependencies : detail::BuilderScope {
 public:
  /// Adds to those of the enclosing scope.
  explicit ControlDependencies(const std::vector<Operation>& operations);
};

/// While it lives, new operations are placed on whichever device another one is.
class TENRILL_API ColocationScope : detail::BuilderScope {
 public:
  /// It outranks a DeviceScope.
  explicit ColocationScope(const Operation& operation);
};

/// The same tensor under a name of your choice, made unique, to fetch it by. In a graph it adds an
/// Identity; when ops run eagerly it returns the tensor.
TENRILL_API Tensor named(const Tensor& tensor, std::string_view name);

}  // namespace tenrill
