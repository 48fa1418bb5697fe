#include "keras/weights/optimizer_state.h"

#include <tenrill/ops/creation.h>

#include "keras/weights/layout.h"

namespace tenrill::keras {
namespace {

using Names = std::vector<std::string>;

// Each version has the same variables in its own order.
enum class Dialect : std::uint8_t { keras_3, keras_2, before_2_11 };

bool is_set(const Json& config, const char* key) {
  const Json& value = member(config, key);
  return !value.is_null() && value != false && value != 0;
}

// Slots that alternate weight by weight are in one group.
std::vector<Names> slot_groups(const std::string& kind, const Json& config) {
  static const std::map<std::string, Names> first{
      {"Adam", {"momentum", "velocity"}},
      {"AdamW", {"momentum", "velocity"}},
      {"Nadam", {"momentum", "velocity"}},
      {"Adamax", {"momentum", "norm"}},
      {"RMSprop", {"velocity"}},
      {"Adagrad", {"accumulator"}},
      {"Adadelta", {"accumulated_grad", "accumulated_delta_var"}},
      {"Ftrl", {"accumulator", "linear"}},
      {"Lion", {"momentum"}},
      {"SGD", {}}};
  std::vector<Names> groups;
  if (is_set(config, "use_ema")) groups.push_back({"average"});
  if (member(config, "gradient_accumulation_steps") > 1) groups.push_back({"gradient_accumulator"});
  groups.push_back(first.at(kind));
  if (is_set(config, "amsgrad")) groups.push_back({"velocity_hat"});
  if (is_set(config, "momentum")) groups.push_back({"momentum"});
  if (is_set(config, "centered")) groups.push_back({"average_gradient"});
  return groups;
}

// The keys of `Optimizer::state`, in the list's order.
Names state_keys(const nn::Optimizer& optimizer, const Json& config, Dialect dialect,
                 std::size_t weights) {
  Names keys{"iterations"};
  if (dialect == Dialect::keras_3 && !member(config, "learning_rate").is_object())
    keys.emplace_back("learning_rate");
  for (const Names& group : slot_groups(optimizer.kind(), config)) {
    for (std::size_t i = 0; i < weights * group.size(); ++i) {
      const bool alternates = dialect != Dialect::before_2_11;
      keys.push_back(fmt::format("{}/{}", alternates ? i / group.size() : i % weights,
                                 group[alternates ? i % group.size() : i / weights]));
    }
  }
  if (dialect == Dialect::keras_3 && optimizer.kind() == "Nadam") keys.emplace_back("u_product");
  return keys;
}

Names stored_paths(const io::Hdf5File& file) {
  if (file.has("optimizer_weights")) return listed_in(file, "optimizer_weights", "weight_names");
  Names paths(file.count("optimizer/vars"));
  for (std::size_t i = 0; i < paths.size(); ++i) paths[i] = fmt::format("optimizer/vars/{}", i);
  return paths;
}

const Variable& weight_of(const std::string& key, const std::vector<Variable>& weights) {
  return weights[std::stoul(key)];
}

}  // namespace

void read_optimizer_state(const nn::Optimizer& optimizer, const Json& config, bool is_keras_2,
                          const std::vector<Variable>& weights, const io::Hdf5File& file) {
  const Dialect dialect = config.contains("decay")
                              ? Dialect::before_2_11
                              : (is_keras_2 ? Dialect::keras_2 : Dialect::keras_3);
  const Names paths = stored_paths(file);
  Names keys = state_keys(optimizer, config, dialect, weights.size());
  // Before its first step it has only its counters. Some versions of SGD have unused momenta.
  const auto counters = std::ranges::count_if(
      keys, [](const std::string& key) { return key == "iterations" || key == "learning_rate"; });
  if (std::ssize(paths) <= counters) keys.resize(paths.size());
  const bool has_unused = optimizer.kind() == "SGD" && !is_set(config, "momentum") &&
                          paths.size() == keys.size() + weights.size();
  if (paths.size() != keys.size() && !has_unused) {
    fail(ErrorCode::data_loss,
         "the file has {} variables for the optimiser, which needs {}. Layers may have been frozen "
         "or thawed after it was compiled: load it with compile = false.",
         paths.size(), keys.size());
  }
  TensorMap state = optimizer.state(weights);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const bool is_slot = keys[i].find('/') != std::string::npos;
    const Variable* weight = is_slot ? &weight_of(keys[i], weights) : nullptr;
    state[keys[i]] = file.read(paths[i], is_slot ? weight->dtype() : state.at(keys[i]).dtype(),
                               is_slot ? weight->shape() : Shape());
    if (is_slot && optimizer.kind() == "RMSprop" && !is_set(config, "momentum"))
      state.emplace(fmt::format("{}/momentum", std::stoul(keys[i])), zeros(weight->shape()));
  }
  optimizer.restore(weights, state);
}

void write_optimizer_state(const nn::Optimizer& optimizer, const Json& config,
                           const std::vector<Variable>& weights, const io::Hdf5File& file) {
  const TensorMap state = optimizer.state(weights);
  const auto first_value = [&](const std::string& key) {
    const Variable& weight = weight_of(key, weights);
    if (key.ends_with("/average")) return weight.read();
    const Json& given = member(config, "initial_accumulator_value");
    const double usual = given.is_number() ? given.get<double>() : 0.1;
    return full(weight.shape(), key.ends_with("/accumulator") ? usual : 0, weight.dtype());
  };
  for (std::size_t i = 0;
       const std::string& key : state_keys(optimizer, config, Dialect::keras_3, weights.size())) {
    file.write(fmt::format("optimizer/vars/{}", i++),
               state.contains(key) ? state.at(key) : first_value(key));
  }
}

}  // namespace tenrill::keras
