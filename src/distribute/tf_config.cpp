#include <tenrill/base/limits.h>
#include <tenrill/distribute/cluster.h>

#include <charconv>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "distribute/tasks.h"

namespace tenrill::distribute {
namespace {

using Json = nlohmann::json;

Json json_of(std::string_view text) {
  static constexpr int deepest = limits::max_tf_config_depth;
  const auto check_depth = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    if (depth > deepest) fail("its brackets nest more than {} deep", deepest);
    return true;
  };
  if (text.size() > limits::max_tf_config_bytes)
    fail("it has {} bytes; the most is {}", text.size(), limits::max_tf_config_bytes);
  try {
    return Json::parse(text, check_depth);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    fail("it is not JSON: {}", message.substr(message.find(']') + 2));
  }
}

const Json& member_of(const Json& object, const char* what, const char* key) {
  if (!object.is_object()) fail("{} is {}; expected an object", what, object.type_name());
  if (!object.contains(key)) fail("{} has no \"{}\"", what, key);
  return object[key];
}

// Shell scripts often put it in quotes, and Python takes that too.
int task_index_of(const Json& value) {
  const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  int index = -1;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), index).ptr;
  if (end != text.data() + text.size() || index < 0)
    fail("a task's index is {}; expected a whole number from 0", value.dump());
  return index;
}

// A list, or an object whose keys are the indices.
std::vector<std::string> addresses_of(const std::string& job, const Json& tasks) {
  if (!tasks.is_structured())
    fail("the job \"{}\" is {}; expected a list of addresses", job, tasks.type_name());
  std::vector<std::string> addresses(tasks.size());
  for (const auto& [key, address] : tasks.items()) {
    const auto index = static_cast<std::size_t>(task_index_of(key));
    if (index >= addresses.size()) fail("the indices of the job \"{}\" have a gap", job);
    if (!address.is_string())
      fail("task {} of \"{}\" is {}; expected \"host:port\"", index, job, address.type_name());
    addresses[index] = address.get<std::string>();
  }
  return addresses;
}

Cluster cluster_of(const Json& config) {
  const Json& jobs = member_of(config, "it", "cluster");
  if (!jobs.is_object()) fail("\"cluster\" is {}; expected an object of jobs", jobs.type_name());
  Cluster cluster;
  for (const auto& [job, tasks] : jobs.items()) cluster.jobs[job] = addresses_of(job, tasks);
  const Json& task = member_of(config, "it", "task");
  const Json& type = member_of(task, "\"task\"", "type");
  if (!type.is_string()) fail("the task's type is {}; expected a job's name", type.type_name());
  cluster.job = type.get<std::string>();
  cluster.task = task_index_of(member_of(task, "\"task\"", "index"));
  if (config.contains("rpc_layer") && config["rpc_layer"] != "grpc")
    fail(ErrorCode::unimplemented, "rpc_layer is {}; expected \"grpc\"",
         config["rpc_layer"].dump());
  static_cast<void>(Tasks(cluster));
  return cluster;
}

}  // namespace

Cluster parse_tf_config(std::string_view text) {
  return with_context("TF_CONFIG", [&] { return cluster_of(json_of(text)); });
}

std::optional<Cluster> cluster_from_environment() {
  const char* variable = std::getenv("TF_CONFIG");
  std::string text = variable != nullptr ? variable : "";
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  if (text.empty() || text == "{}") return std::nullopt;
  return parse_tf_config(variable);
}

}  // namespace tenrill::distribute
