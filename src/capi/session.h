#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "capi/api.h"
#include "capi/graph.h"
#include "capi/host_tensor.h"

namespace tenrill::capi {

/// Runs a graph. Any number of threads can call it at once.
class Session {
 public:
  /// `config` is a serialized ConfigProto.
  Session(const Graph& graph, std::string_view config);

  /// Feeds each of `values` to the same place in `feeds`, and puts each of `fetches` in the same
  /// place in `results`. `options` is a serialized RunOptions. `metadata`, if any, gets a
  /// serialized RunMetadata.
  void run(std::span<const Output> feeds, std::span<const HostTensor* const> values,
           std::span<const Output> fetches, std::span<HostTensor> results,
           std::span<const Operation> targets, std::string_view options, std::string* metadata,
           std::pmr::memory_resource* memory = nullptr) const;

  /// Starts a run whose feeds and fetches come in steps, and returns its handle.
  [[nodiscard]] std::string start_partial_run(std::span<const Output> feeds,
                                              std::span<const Output> fetches) const;

  /// One step of that run, with arguments as for `run`. It hangs if `fetches` has one twice.
  void continue_partial_run(const std::string& handle, std::span<const Output> feeds,
                            std::span<const HostTensor* const> values,
                            std::span<const Output> fetches, std::span<HostTensor> results) const;

  /// Takes in the nodes that the graph has gained. Runs do not look for them, since that would lock
  /// the graph.
  void extend() const;

  /// Full names, such as "/job:localhost/replica:0/task:0/device:CPU:0".
  [[nodiscard]] std::vector<std::string> devices() const;

 private:
  struct Close {
    void operator()(TF_Session* session) const noexcept;
  };

  std::unique_ptr<TF_Session, Close> session_;
};

}  // namespace tenrill::capi
