#include "core/config.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tenrill/base/limits.h>

#include <algorithm>
#include <charconv>

#include "base/fail.h"
#include "proto/config.h"

namespace tenrill {
namespace {

template <class T>
T in_range(const char* option, T value, T least, T most) {
  if (!(value >= least && value <= most)) {
    fail("option {} is {}; expected {} to {}", option, value, least, most);
  }
  return value;
}

// Not <cctype>, which follows the program's locale.
char to_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

// TensorFlow takes any name as a node is added, and then refuses to run any part of the graph.
std::string checked_remote_device(std::string_view name) {
  constexpr std::string_view word =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789";
  constexpr std::string_view digits = word.substr(word.find('0'));
  std::string_view rest = name;
  const auto take = [&](std::string_view label, std::string_view letters) {
    if (!rest.starts_with(label) || rest.substr(label.size()).find_first_of(letters) != 0)
      return false;
    rest.remove_prefix(std::min(rest.find_first_not_of(letters, label.size()), rest.size()));
    return true;
  };
  take("/job:", word);
  take("/replica:", digits);
  take("/task:", digits);
  if (take("/device:", word)) {
    take(":", digits);
  } else {
    for (const char* type : {"/cpu:", "/CPU:", "/gpu:", "/GPU:"}) take(type, digits);
  }
  if (!rest.empty()) {
    fail(R"("{}" is not a device's name; expected one such as "/job:worker/task:1/device:CPU:0")",
         name);
  }
  return std::string(name);
}

}  // namespace

std::string canonical_device(std::string_view name) {
  if (name.empty()) return "";
  // Another process's device, which a graph can name.
  if (name.starts_with("/job:") && !name.starts_with("/job:localhost/")) {
    return checked_remote_device(name);
  }
  std::string upper(name);
  std::ranges::transform(upper, upper.begin(), to_upper);
  std::string_view rest = upper;
  for (const std::string_view prefix : {"/JOB:LOCALHOST/REPLICA:0/TASK:0", "/", "DEVICE:"}) {
    if (rest.starts_with(prefix)) rest.remove_prefix(prefix.size());
  }
  const std::string_view type = rest.substr(0, rest.find(':'));
  const std::string_view number = type == rest ? "0" : rest.substr(type.size() + 1);
  unsigned index = 0;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), index);
  const bool is_word =
      std::ranges::all_of(type, [](char c) { return (c >= 'A' && c <= 'Z') || c == '_'; });
  if (type.empty() || !is_word || error != std::errc() || end != number.data() + number.size()) {
    fail(R"("{}" is not a device's name; expected one such as "cpu" or "gpu:1")", name);
  }
  return fmt::format("/device:{}:{}", type, index);
}

bool names_device(std::string_view name, std::string_view device) {
  if (!name.starts_with("/job:")) return name == device;
  const std::string parts = std::string(device) + "/";
  while (!name.empty()) {
    std::string part(name.substr(0, name.find('/', 1)));
    name.remove_prefix(part.size());
    if (!part.starts_with("/job:") && !part.starts_with("/replica:") && !part.starts_with("/task:"))
      part = canonical_device(part);
    if (parts.find(part + "/") == std::string::npos) return false;
  }
  return true;
}

std::string config_proto(const SessionOptions& options, const Execution& execution) {
  proto::ConfigProto config;
  config.intra_op_parallelism_threads =
      in_range("intra_op_threads", options.intra_op_threads, 0, limits::max_threads);
  config.inter_op_parallelism_threads =
      in_range("inter_op_threads", options.inter_op_threads, 0, limits::max_threads);
  // The shared pool is sized by whichever session came first.
  config.use_per_session_threads = options.inter_op_threads > 0;
  if (execution.calling_thread) {
    config.inter_op_parallelism_threads = -1;
    config.use_per_session_threads = false;
  }
  if (execution.fixed_order) config.experimental.executor_type = fixed_order_executor;
  if (!execution.grappler) {
    config.graph_options.rewrite_options.disable_meta_optimizer = true;
    config.graph_options.optimizer_options.opt_level = -1;  // nor the older, smaller one
  }
  config.experimental.optimize_for_static_graph = execution.is_final;
  config.allow_soft_placement = options.allow_soft_placement;
  config.device_count["CPU"] = in_range("cpu_devices", options.cpu_devices, 1, limits::max_devices);

  config.gpu_options.allow_growth = options.gpu_memory_growth;
  config.gpu_options.per_process_gpu_memory_fraction =
      in_range("gpu_memory_fraction", options.gpu_memory_fraction, 0.0, 1.0);
  const std::vector<int> gpus = options.visible_gpus.value_or(std::vector<int>());
  for (const int gpu : gpus) in_range("visible_gpus", gpu, 0, limits::max_devices - 1);
  config.gpu_options.visible_device_list = fmt::format("{}", fmt::join(gpus, ","));
  if ((options.visible_gpus && gpus.empty()) ||
      canonical_device(options.device).starts_with("/device:CPU:")) {
    config.device_count["GPU"] = 0;
  }
  return proto::serialize(config);
}

std::string run_options_proto(std::chrono::milliseconds timeout, bool with_metadata) {
  // TensorFlow turns it into nanoseconds, so a longer one could overflow. No call lasts a century.
  constexpr std::chrono::milliseconds century = std::chrono::years(100);
  if (timeout.count() < 0) {
    fail("option timeout is {} ms; expected 0 or more", timeout.count());
  }
  proto::RunOptions run;
  run.timeout_in_ms = std::min(timeout, century).count();
  constexpr int software_trace = 1;
  run.trace_level = with_metadata ? software_trace : 0;
  run.output_partition_graphs = with_metadata;
  return proto::serialize(run);
}

}  // namespace tenrill
