#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace tenrill {

/// Where and how TensorFlow runs a model.
struct SessionOptions {
  /// The threads that one op can use. 0 is one for each core, or fewer where `Model` finds that
  /// better.
  int intra_op_threads = 0;
  /// The threads that run independent ops side by side. 0 shares one pool in the process, with a
  /// thread for each core, or lets `Model` run them on the calling thread.
  int inter_op_threads = 0;

  /// The device for ops that name none: "cpu", "gpu", "gpu:1" or "/device:GPU:1". It is an error
  /// if there is no such device, and "cpu" leaves GPUs untouched. Empty lets TensorFlow choose.
  std::string device = {};
  /// How many CPU devices TensorFlow shows. More than one is for testing placement.
  int cpu_devices = 1;
  /// Whether an op moves to another device when its own is missing or has no kernel for it.
  bool allow_soft_placement = true;

  /// The GPUs to use, by the driver's numbers. Unset is all of them, and an empty list none.
  std::optional<std::vector<int>> visible_gpus = {};
  /// Take GPU memory as it is needed, instead of nearly all at once. The first model to use a GPU
  /// decides this for the process.
  bool gpu_memory_growth = true;
  /// The largest share of each GPU's memory to take, up to 1. 0 is no limit. Per process, as above.
  double gpu_memory_fraction = 0;

  /// A call that takes longer is cancelled, with `ErrorCode::deadline_exceeded`. An op that has
  /// started is not interrupted, and loading is not limited. 0 is no limit.
  std::chrono::milliseconds timeout{0};
};

}  // namespace tenrill
