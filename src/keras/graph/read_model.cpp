// From a config to a sequential or functional model.

#include <set>

#include "keras/config/custom.h"
#include "keras/config/fields.h"
#include "keras/config/masking.h"
#include "keras/graph/calls.h"
#include "keras/graph/models.h"
#include "keras/graph/operations.h"
#include "nn/node.h"
#include "nn/recipe.h"

namespace tenrill::keras {
namespace {

using Symbols = std::vector<nn::Symbol>;

bool is_input(const Json& entry) { return class_of(entry) == "InputLayer"; }

const Json& layer_entries(const Json& config) {
  // Before Keras 2.2.3, a Sequential's config was the list itself.
  const Json& entries = config.is_array() ? config : member(config, "layers");
  if (!entries.is_array()) fail(ErrorCode::data_loss, "its config has no layers");
  return entries;
}

nn::Input input_with(const Json& batch_shape, DType dtype, const std::string& name) {
  ops::Ints sizes;
  for (const Json& size : batch_shape) {
    if (!size.is_null() && !size.is_number_unsigned())
      fail("the shape of an input is {}", shown(batch_shape));
    sizes.push_back(size.is_null() ? Shape::unknown : size.get<std::int64_t>());
  }
  if (sizes.empty()) fail("the shape of an input is {}; expected a batch's", shown(batch_shape));
  return nn::Input(Shape::from_dims(std::span(sizes).subspan(1)), {sizes.front(), dtype, name});
}

std::optional<nn::Input> input_from(const Json& entry, Reading& reading) {
  const std::string name = text_at(member(entry, "config"), "name");
  const std::string title = fmt::format("Input \"{}\"", name);
  std::optional<nn::Input> input;
  reading.problems.attempt(title, [&] {
    Fields fields(member(entry, "config"), reading, title);
    fields.rename("batch_input_shape", "batch_shape");
    const Json shape = fields.take("batch_shape");
    const Json dtype = fields.take("dtype");
    fields.finish();
    input = input_with(shape, dtype.is_null() ? DType::float32 : dtype_named(dtype), name);
  });
  return input;
}

// One that has no InputLayer may still say what it was built for.
std::optional<nn::Input> implied_input(const Json& entry, const Json& first) {
  const Json& config = member(first, "config");
  for (const Json* shape : {&member(config, "batch_input_shape"), &member(config, "batch_shape"),
                            &member(member(entry, "config"), "build_input_shape"),
                            &member(member(entry, "build_config"), "input_shape")}) {
    if (!shape->is_array()) continue;
    return input_with(*shape,
                      class_of(first) == "TextVectorization" ? DType::string : DType::float32,
                      text_at(config, "name") + "_input");
  }
  return std::nullopt;
}

bool is_stateful(const Json& value) {
  if (member(value, "stateful") == true) return true;
  return value.is_structured() && std::ranges::any_of(value, is_stateful);
}

// A Sequential with no Input records the first batch that it saw, and Keras does not hold it to
// that.
nn::Input for_any_batch(const nn::Input& input) {
  return nn::Input(Shape::from_dims(input.shape().dims().subspan(1)),
                   {.dtype = input.dtype(), .name = nn::name_of(input)});
}

nn::Layer sequential_from(const Json& entry, Reading& reading, const std::string& path) {
  const Json& entries = layer_entries(member(entry, "config"));
  std::optional<nn::Input> input;
  std::vector<nn::Layer> layers;
  LayerPaths paths(path);
  for (const Json& each : entries) {
    if (is_input(each) && &each == &entries.front()) {
      input = input_from(each, reading);
    } else {
      layers.push_back(layer_from(each, reading, paths.next(class_of(each))));
    }
  }
  if (!reading.problems.empty()) return {};
  if (!input && path.empty() && !entries.empty()) input = implied_input(entry, entries.front());
  const nn::Sequential model({.name = text_at(member(entry, "config"), "name")});
  if (input) model.add(is_stateful(entries) ? *input : for_any_batch(*input));
  for (const nn::Layer& layer : layers) model.add(layer);
  return model;
}

// One call in a functional model.
struct Step {
  nn::Layer layer = {};
  Json inputs = Json::array();
  Json options = Json::object();  // by the names of CallOptions
  std::vector<Origin> needs = {};
  std::optional<Symbols> outputs = {};
  bool is_entered = false;
};

bool is_recurrent(const nn::Layer& layer) {
  return nn::LayerAccess::state(layer).blueprint.extras == nn::Extras::initial_state;
}

bool is_all_null(const Json& value) {
  return value.is_null() || (value.is_structured() && std::ranges::all_of(value, is_all_null));
}

Step layer_step(const nn::Layer& layer, const Json& call, const Reading& reading) {
  Step step{layer, call["args"], call["kwargs"]};
  for (const char* key : {"inputs", "x", "sequences", "query", "value", "key"}) {
    if (!member(step.options, key).is_null()) step.inputs.push_back(step.options[key]);
    step.options.erase(key);
  }
  if (const Verbatim* verbatim = verbatim_of(layer); verbatim != nullptr && step.inputs.size() > 1)
    keep_verbatim(layer, {verbatim->entry, false});
  // In Keras 3, `fit` and `predict` overrule the one, and the layer the other.
  if (!reading.is_keras_2) step.options.erase("training");
  if (!reading.is_keras_2) step.options.erase("query_mask");
  for (const auto& [key, value] : step.options.items()) {
    const bool is_flag =
        key == "training" || key == "use_causal_mask" || key == "return_attention_scores";
    const bool is_tensor = key == "mask" || key == "attention_mask";
    if (is_all_null(value) || (is_flag && value.is_boolean()) || (is_tensor && origin_of(value)) ||
        (key == "initial_state" && !origins_in(value).empty())) {
      continue;
    }
    fail("a call with {}={} is not supported", key, shown(value));
  }
  const bool has_states =
      origins_in(step.inputs).size() + origins_in(member(step.options, "initial_state")).size() > 1;
  if (reading.is_keras_2 && reading.has_masks && is_recurrent(layer) && has_states)
    heed_mask_with_states(layer);
  return step;
}

class FunctionalReader {
 public:
  FunctionalReader(const Json& config, Reading& reading, const std::string& path)
      : config_(config), is_keras_2_(reading.is_keras_2) {
    LayerPaths paths(path);
    for (const Json& entry : layer_entries(config)) {
      const std::string name = text_at(entry, "name");
      if (steps_.contains(name))
        fail(ErrorCode::data_loss, "two layers have the name \"{}\"", name);
      Calls& calls = steps_[name];
      calls.is_functional = is_model(entry) && class_of(entry) != "Sequential";
      if (is_input(entry)) {
        const std::optional<nn::Input> input = input_from(entry, reading);
        if (!input) continue;
        calls.steps.push_back({.outputs = Symbols{*input}});
        layers_.push_back(nn::SymbolAccess::node(*input).layer);
        continue;
      }
      if (!is_operation(entry))
        layers_.push_back(layer_from(entry, reading, paths.next(class_of(entry))));
      reading.problems.attempt(fmt::format("{} \"{}\"", class_of(entry), name), [&] {
        for (const Json& node : member(entry, "inbound_nodes"))
          calls.steps.push_back(step_of(entry, as_keras_3_call(node), reading));
      });
    }
  }

  nn::Layer connect() {
    std::vector<std::string> input_names;
    std::vector<std::string> output_names;
    const std::vector<Origin> inputs = ends("input_layers", input_names);
    const std::vector<Origin> outputs = ends("output_layers", output_names);
    // Keras numbers a layer's calls from 0 or from 1, by its version and the kind of layer.
    for (const auto& [name, calls] : steps_) {
      for (const Step& step : calls.steps) note_first_calls(step.needs);
    }
    note_first_calls(inputs);
    note_first_calls(outputs);
    for (const Origin& output : outputs) make(output);
    const nn::Model model(symbols_of(inputs), symbols_of(outputs), {text_at(config_, "name")});
    nn::LayerState& state = nn::LayerAccess::state(model);
    state.input_names = std::move(input_names);
    state.output_names = std::move(output_names);
    // The weights go by the file's order.
    state.parts.clear();
    for (const nn::Layer& layer : layers_)
      state.parts.push_back({std::to_string(state.parts.size()), layer});
    return model;
  }

 private:
  struct Calls {
    std::vector<Step> steps;
    std::int64_t first = std::numeric_limits<std::int64_t>::max();
    bool is_functional = false;
  };

  Step step_of(const Json& entry, const Json& call, const Reading& reading) const {
    Step step;
    if (is_operation(entry)) {
      std::tie(step.layer, step.inputs) = operation_from(entry, call);
    } else {
      step = layer_step(layers_.back(), call, reading);
    }
    step.needs = origins_in(Json::array({step.inputs, step.options}));
    if (step.needs.empty()) fail("it is called on no tensor");
    return step;
  }

  // `names` stays empty unless they are a dictionary's values.
  std::vector<Origin> ends(const char* key, std::vector<std::string>& names) {
    std::vector<Origin> found;
    const std::function<void(const Json&)> visit = [&](const Json& value) {
      if (std::optional<Origin> origin = origin_in_list(value)) {
        // Keras 3 counts from 1 here, and from 0 elsewhere.
        if (!is_keras_2_ && calls_of(*origin).is_functional && origin->call > 0) --origin->call;
        found.push_back(*origin);
      } else if (value.is_structured()) {
        for (const Json& each : value) visit(each);
      }
    };
    const Json& all = member(config_, key);
    visit(all);
    if (all.is_object() && all.size() == found.size()) {
      for (const auto& item : all.items()) names.push_back(item.key());
    }
    return found;
  }

  Calls& calls_of(const Origin& origin) {
    const auto found = steps_.find(origin.layer);
    if (found == steps_.end()) fail(ErrorCode::data_loss, "it has no layer \"{}\"", origin.layer);
    return found->second;
  }

  void note_first_calls(const std::vector<Origin>& origins) {
    for (const Origin& origin : origins) {
      if (origin.call < 0) fail(ErrorCode::data_loss, "a call has the number {}", origin.call);
      calls_of(origin).first = std::min(calls_of(origin).first, origin.call);
    }
  }

  Step& step_at(const Origin& origin) {
    Calls& calls = calls_of(origin);
    if (origin.call - calls.first >= std::ssize(calls.steps))
      fail(ErrorCode::data_loss, "\"{}\" has no call {}", origin.layer, origin.call);
    return calls.steps[static_cast<std::size_t>(origin.call - calls.first)];
  }

  Symbols symbols_of(const std::vector<Origin>& origins) {
    Symbols symbols;
    for (const Origin& origin : origins) {
      const std::optional<Symbols>& outputs = step_at(origin).outputs;
      if (!outputs || origin.output < 0 || origin.output >= std::ssize(*outputs))
        fail(ErrorCode::data_loss, "\"{}\" has no output {}", origin.layer, origin.output);
      symbols.push_back((*outputs)[static_cast<std::size_t>(origin.output)]);
    }
    return symbols;
  }

  void call(Step& step) {
    const auto option = [&](const char* key) {
      return symbols_of(origins_in(member(step.options, key)));
    };
    Symbols inputs = symbols_of(origins_in(step.inputs));
    nn::BasicCallOptions<nn::Symbol> options{
        .initial_state = option("initial_state"),
        .use_causal_mask = member(step.options, "use_causal_mask") == true,
        .return_attention_scores = member(step.options, "return_attention_scores") == true};
    if (const Json& flag = member(step.options, "training"); flag.is_boolean())
      options.training = flag.get<bool>();
    for (const nn::Symbol& mask : option("mask")) options.mask = mask;
    for (const nn::Symbol& mask : option("attention_mask")) options.attention_mask = mask;
    if (is_recurrent(step.layer) && inputs.size() > 1) {
      options.initial_state.assign(inputs.begin() + 1, inputs.end());
      inputs.resize(1);
    }
    step.outputs = step.layer.apply(inputs, options);
  }

  // With a stack of its own, since a model can be thousands of layers deep.
  void make(const Origin& output) {
    std::vector<std::pair<Step*, bool>> stack{{&step_at(output), false}};
    while (!stack.empty()) {
      const auto [step, has_inputs] = stack.back();
      stack.pop_back();
      if (has_inputs) call(*step);
      if (step->outputs) continue;
      if (std::exchange(step->is_entered, true))
        fail(ErrorCode::data_loss, "\"{}\" takes its own output", step->layer.name());
      stack.emplace_back(step, true);
      for (const Origin& origin : step->needs) stack.emplace_back(&step_at(origin), false);
    }
  }

  const Json& config_;
  bool is_keras_2_;
  std::map<std::string, Calls> steps_;
  std::vector<nn::Layer> layers_;
};

}  // namespace

bool is_model(const Json& entry) {
  return class_of(entry) == "Sequential" || class_of(entry) == "Functional" ||
         (class_of(entry) == "Model" && member(entry, "config").contains("input_layers"));
}

nn::Layer model_from(const Json& entry, Reading& reading, const std::string& path) {
  const Json& config = member(entry, "config");
  if (config.is_object()) {
    for (const auto& item : config.items()) {
      static const std::set<std::string> known{
          "build_input_shape", "dtype", "input_layers", "layers",
          "output_layers",     "name",  "trainable"};
      if (known.contains(item.key())) continue;
      reading.problems.add(class_of(entry),
                           fmt::format("the option \"{}\" is unknown", item.key()));
    }
  }
  nn::Layer model;
  if (class_of(entry) == "Sequential") {
    model = sequential_from(entry, reading, path);
  } else {
    FunctionalReader reader(config, reading, path);
    if (reading.problems.empty()) model = reader.connect();
  }
  // Its layers say for themselves whether they are frozen.
  nn::LayerAccess::state(model).trainable = member(config, "trainable") != false;
  return model;
}

}  // namespace tenrill::keras
