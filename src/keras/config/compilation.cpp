#include "keras/config/compilation.h"

#include "keras/config/fields.h"
#include "keras/config/objects.h"
#include "nn/training/trainer.h"

namespace tenrill::keras {
namespace {

using OutputNames = std::vector<std::string>;

bool is_container(const Json& value) { return value.is_structured() && class_of(value).empty(); }

template <class T>
std::vector<T> objects_in(const Json& value, Reading& reading) {
  std::vector<T> objects;
  if (is_container(value)) {
    for (const Json& each : value)
      std::ranges::move(objects_in<T>(each, reading), std::back_inserter(objects));
  } else if (!value.is_null()) {
    reading.problems.attempt("compile", [&] { objects.push_back(object_from<T>(value, reading)); });
  }
  return objects;
}

// From one for all, a list or a dictionary, to a value for each output.
std::vector<Json> by_output(const Json& value, const OutputNames& names, const char* what) {
  std::vector<Json> all(names.size(), value);
  if (!is_container(value)) return all;
  if (value.is_array() && value.size() == names.size()) return value;
  for (std::size_t i = 0; i < names.size(); ++i) all[i] = member(value, names[i]);
  for (const auto& item : value.items()) {
    if (value.is_array() || std::ranges::count(names, item.key()) == 0)
      fail("{} is {}, but the outputs are {}", what, shown(value), quoted_list(names));
  }
  return all;
}

std::vector<Json> metrics_by_output(const Json& value, const OutputNames& names, bool is_keras_2) {
  const bool is_for_all =
      value.is_array() && (names.size() == 1 || value.empty() ||
                           (is_keras_2 && std::ranges::none_of(value, is_container)));
  std::vector<Json> all =
      is_for_all ? std::vector(names.size(), value) : by_output(value, names, "metrics");
  // Keras 2 saves them under the names that they had in the logs.
  for (std::size_t i = 0; is_keras_2 && names.size() > 1 && i < names.size(); ++i) {
    if (!all[i].is_array()) continue;
    for (Json& metric : all[i]) {
      const std::string name = text_at(member(metric, "config"), "name");
      if (name.starts_with(names[i] + "_"))
        metric["config"]["name"] = name.substr(names[i].size() + 1);
    }
  }
  return all;
}

template <class T>
Json objects_json(const std::vector<T>& objects, Writing& writing) {
  Json list = Json::array();
  for (const T& object : objects) {
    writing.problems.attempt("compile",
                             [&] { list.push_back(object_json(object, writing).value()); });
  }
  return list;
}

// Keras matches a list with a list of outputs, and a dictionary by their names.
Json for_outputs(const std::vector<Json>& values, const OutputNames& names, bool by_name) {
  if (names.size() == 1 && !by_name) return values.front();
  Json all = by_name ? Json::object() : Json(values);
  for (std::size_t i = 0; by_name && i < names.size(); ++i) {
    if (!values[i].is_null()) all[names[i]] = values[i];
  }
  return all;
}

OutputNames names_of_outputs(const nn::Model& model) {
  const nn::LayerState& state = nn::LayerAccess::state(model);
  if (!state.outputs.empty()) return nn::output_names(model, state.outputs.size());
  return nn::output_names(model, model.built() ? model.build_for(state.first_inputs).size() : 1);
}

}  // namespace

void check_compilation(const Json& config, Reading& reading) {
  Fields fields(config, reading, "compile");
  objects_in<nn::Optimizer>(fields.take("optimizer"), reading);
  objects_in<nn::Loss>(fields.take("loss"), reading);
  objects_in<nn::Metric>(fields.take("metrics"), reading);
  objects_in<nn::Metric>(fields.take("weighted_metrics"), reading);
  // The rest say how a step is run, not what it computes.
  for (const char* key : {"loss_weights", "run_eagerly", "steps_per_execution", "auto_scale_loss"})
    fields.take(key);
  if (member(fields.left, "sample_weight_mode").is_null()) fields.take("sample_weight_mode");
  fields.finish();
}

void compile_as(const nn::Model& model, const Json& config, Reading& reading) {
  const OutputNames names = names_of_outputs(model);
  const std::vector<Json> losses = by_output(member(config, "loss"), names, "loss");
  const std::vector<Json> factors =
      by_output(member(config, "loss_weights"), names, "loss_weights");
  const auto metrics = metrics_by_output(member(config, "metrics"), names, reading.is_keras_2);
  const auto weighted =
      metrics_by_output(member(config, "weighted_metrics"), names, reading.is_keras_2);
  std::map<std::string, nn::Loss> by_name;
  nn::CompileOptions options;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!losses[i].is_null()) {
      by_name.emplace(names[i], object_from<nn::Loss>(losses[i], reading));
      options.loss_weights.push_back(factors[i].is_number() ? factors[i].get<double>() : 1);
    }
    if (auto own = objects_in<nn::Metric>(metrics[i], reading); !own.empty())
      options.output_metrics[names[i]] = std::move(own);
    if (weighted[i] != weighted.front())
      fail(ErrorCode::unimplemented,
           "weighted_metrics that differ between outputs are not supported");
  }
  options.weighted_metrics = objects_in<nn::Metric>(weighted.front(), reading);
  model.compile(object_from<nn::Optimizer>(member(config, "optimizer"), reading), by_name, options);
}

Json compilation_of(const nn::Model& model, Writing& writing) {
  const std::shared_ptr<const nn::Training> training = nn::LayerAccess::state(model).training;
  if (training == nullptr || !training->is_compiled()) return nullptr;
  const nn::CompileOptions& options = training->options();
  if (options.train_step || options.test_step)
    writing.problems.add("compile", "a step is C++ code");
  const OutputNames names = names_of_outputs(model);
  const nn::Plan plan =
      nn::make_plan(training->losses(), options, names, std::vector<Shape>(names.size()));
  std::vector<Json> losses(names.size());
  std::vector<Json> factors(names.size());
  std::vector<Json> metrics(names.size());
  std::vector<Json> weighted(names.size());
  for (const nn::Target& target : plan.targets) {
    if (target.loss) {
      losses[target.position] = objects_json(std::vector{*target.loss}, writing)[0];
      factors[target.position] = target.loss_weight;
    }
    std::vector<nn::Metric> own = options.metrics;
    if (const auto found = options.output_metrics.find(target.name);
        found != options.output_metrics.end())
      own.insert(own.end(), found->second.begin(), found->second.end());
    metrics[target.position] = objects_json(own, writing);
    weighted[target.position] = objects_json(options.weighted_metrics, writing);
  }
  const bool by_name = !nn::LayerAccess::state(model).output_names.empty();
  const auto unless_empty = [&](const std::vector<Json>& values) {
    return std::ranges::all_of(values, &Json::empty) ? Json() : for_outputs(values, names, by_name);
  };
  Json optimizer = objects_json(std::vector{training->optimizer()}, writing)[0];
  if (member(member(optimizer, "config"), "gradient_accumulation_steps") == 1)
    optimizer["config"].erase("gradient_accumulation_steps");
  return {{"optimizer", optimizer},
          {"loss", unless_empty(losses)},
          {"loss_weights", unless_empty(factors)},
          {"metrics", unless_empty(metrics)},
          {"weighted_metrics", unless_empty(weighted)}};
}

}  // namespace tenrill::keras
