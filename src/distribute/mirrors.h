#pragma once

#include <mutex>
#include <unordered_map>

#include "core/tensor_state.h"

namespace tenrill::distribute {

/// The copies of variables for a process's replicas. The first replica has the variable itself, so
/// any variable can be mirrored, wherever and whenever it was made.
class Mirrors {
 public:
  /// One device for each replica.
  explicit Mirrors(std::vector<std::string> devices) : devices_(std::move(devices)) {}

  /// The handle of a replica's copy. All copies are brought up to date as the first replica asks,
  /// and so before any has changed its own. Tables and the like are shared.
  Tensor handle_for(const Tensor& handle, std::size_t slot, std::uint64_t serial);
  /// Call before each run.
  void tidy();

 private:
  struct Copies {
    std::weak_ptr<tenrill::detail::VariableInfo> variable;
    std::vector<Tensor> handles;  // from the second replica on
  };

  void refresh(const Tensor& handle, const tenrill::detail::VariableInfo& variable,
               Copies& copies) const;

  std::vector<std::string> devices_;
  std::mutex mutex_;
  std::unordered_map<const tenrill::detail::VariableInfo*, Copies> copies_;
  std::shared_ptr<tenrill::detail::VariableInfo> stream_;  // stands for the process's random stream
};

}  // namespace tenrill::distribute
