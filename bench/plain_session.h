#pragma once

#include <tenrill/tenrill.h>

#include <filesystem>
#include <vector>

#include "tensorflow/c/c_api.h"

namespace bench {

/// The default signature, called through the C API at its cheapest: names are looked up, the inputs
/// are built once, each thread has one status, and nothing is checked. It has tenrill's default
/// options.
class PlainSession {
 public:
  PlainSession(const std::filesystem::path& folder, const tenrill::ModelInfo& info,
               const tenrill::TensorMap& inputs);
  PlainSession(const PlainSession&) = delete;
  PlainSession& operator=(const PlainSession&) = delete;
  ~PlainSession();

  /// One TF_SessionRun, whose outputs are freed.
  void run() const;

 private:
  [[nodiscard]] TF_Output find(const tenrill::TensorInfo& tensor) const;

  TF_Graph* graph_;
  TF_Session* session_ = nullptr;
  std::vector<TF_Output> feeds_;
  std::vector<TF_Tensor*> inputs_;
  std::vector<TF_Output> fetches_;
};

}  // namespace bench
