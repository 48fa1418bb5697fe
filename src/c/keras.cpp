#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <sstream>
#include <thread>

#include "c/scopes.h"
#include "c/values.h"

namespace tenrill::c {
namespace {

// Calls that change the model wait for all others, so that no order of calls can corrupt it.
class GuardedModel {
 public:
  explicit GuardedModel(const nn::Model& model) : model_(model) {}

  auto reading(const auto& work) {
    std::shared_lock lock(mutex_, std::defer_lock);
    if (writer_ != std::this_thread::get_id()) lock.lock();  // else this is a callback of `fit`
    return work(model_);
  }

  auto changing(const auto& work) {
    if (writer_ == std::this_thread::get_id())
      fail(ErrorCode::failed_precondition, "the model is being trained");
    const std::scoped_lock lock(mutex_);
    writer_ = std::this_thread::get_id();
    const std::shared_ptr<void> at_end(nullptr, [this](void*) { writer_ = std::thread::id(); });
    return work(model_);
  }

 private:
  nn::Model model_;
  std::shared_mutex mutex_;
  std::atomic<std::thread::id> writer_;
};

data::Item item_from(Values values) {
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const tenrill_value& value : values) names.emplace_back(value.name ? value.name : "");
  return {each<Tensor>(values), names};
}

data::Item item_option(Arguments& given, const char* name) {
  const tenrill_value* value = given.take(name);
  if (value == nullptr) return {};
  return value->kind == TENRILL_KIND_LIST ? item_from(items_of(*value)) : from<Tensor>(*value);
}

bool keeps_compilation(tenrill_values options) {
  Arguments given(options);
  const bool compile = given.option_or("compile", true);
  given.finish();
  return compile;
}

nn::FitOptions fit_options(tenrill_values values) {
  Arguments given(values);
  nn::FitOptions options;
  given.option("epochs", options.epochs);
  given.option("initial_epoch", options.initial_epoch);
  given.option("batch_size", options.batch_size);
  given.option("shuffle", options.shuffle);
  given.option("seed", options.seed);
  given.option("verbose", options.verbose);
  given.option("validation_split", options.validation_split);
  options.validation_data.x = item_option(given, "validation_x");
  options.validation_data.y = item_option(given, "validation_y");
  options.sample_weight = item_option(given, "sample_weight");
  given.finish();
  return options;
}

nn::Callback reporting_to(tenrill_epoch_callback callback, void* argument) {
  return {.on_epoch_end = [=](nn::Run& run) {
    const Own<tenrill_list> logs(make<tenrill_list>(list_of(run.logs())));
    const CallbackScopes scopes;
    std::int32_t stop = 0;
    rethrow(callback(argument, run.epoch(), logs.get(), &stop));
    if (stop != 0) run.stop();
  }};
}

}  // namespace

TENRILL_HANDLE(tenrill_keras, GuardedModel);

extern "C" {

tenrill_error* tenrill_keras_load(const char* path, tenrill_values options, tenrill_keras** model) {
  return give(__func__, model,
              [&] { return keras::load(need_text(path, "path"), {keeps_compilation(options)}); });
}

tenrill_error* tenrill_keras_save(tenrill_keras* model, const char* path, tenrill_values options) {
  return guard(__func__, [&] {
    get(model)->reading([&](const nn::Model& net) {
      keras::save(net, need_text(path, "path"), {keeps_compilation(options)});
    });
  });
}

tenrill_error* tenrill_keras_load_weights(tenrill_keras* model, const char* path) {
  return guard(__func__, [&] {
    get(model)->changing(
        [&](const nn::Model& net) { keras::load_weights(net, need_text(path, "path")); });
  });
}

tenrill_error* tenrill_keras_save_weights(tenrill_keras* model, const char* path) {
  return guard(__func__, [&] {
    get(model)->reading(
        [&](const nn::Model& net) { keras::save_weights(net, need_text(path, "path")); });
  });
}

tenrill_error* tenrill_keras_export(tenrill_keras* model, const char* folder) {
  return guard(__func__, [&] {
    get(model)->reading(
        [&](const nn::Model& net) { net.export_saved_model(need_text(folder, "folder")); });
  });
}

tenrill_error* tenrill_keras_weights(tenrill_keras* model, tenrill_list** variables) {
  return give(__func__, variables, [&] {
    return get(model)->reading([](const nn::Model& net) { return list_of(net.weights()); });
  });
}

tenrill_error* tenrill_keras_set_trainable(tenrill_keras* model, const char* layer,
                                           int32_t trainable) {
  return guard(__func__, [&] {
    get(model)->changing([&](const nn::Model& net) {
      layer == nullptr ? net.set_trainable(trainable != 0)
                       : net.get_layer(layer).set_trainable(trainable != 0);
    });
  });
}

tenrill_error* tenrill_keras_summary(tenrill_keras* model, tenrill_text** summary) {
  return give(__func__, summary, [&] {
    std::ostringstream text;
    get(model)->reading([&](const nn::Model& net) { net.summary(text); });
    return text.str();
  });
}

tenrill_error* tenrill_keras_compile(tenrill_keras* model, tenrill_values options) {
  return guard(__func__, [&] {
    using Names = std::vector<std::string>;
    Arguments given(options);
    const auto optimizer_name = given.option_or<std::string>("optimizer", "rmsprop");
    const auto rate = given.option_or<std::optional<double>>("learning_rate", {});
    const auto losses = given.option_or<Names>("loss", {});
    const auto metrics = given.option_or<Names>("metrics", {});
    nn::CompileOptions chosen{.metrics = std::vector<nn::Metric>(metrics.begin(), metrics.end())};
    given.option("loss_weights", chosen.loss_weights);
    given.finish();
    get(model)->changing([&](const nn::Model& net) {
      const nn::Optimizer optimizer(optimizer_name);
      if (rate) optimizer.set_learning_rate(*rate);
      net.compile(optimizer, std::vector<nn::Loss>(losses.begin(), losses.end()), chosen);
    });
  });
}

tenrill_error* tenrill_keras_fit(tenrill_keras* model, tenrill_values x, tenrill_values y,
                                 tenrill_values options, tenrill_epoch_callback on_epoch_end,
                                 void* argument, tenrill_list** history) {
  return give(__func__, history, [&] {
    nn::FitOptions chosen = fit_options(options);
    if (on_epoch_end != nullptr) chosen.callbacks.push_back(reporting_to(on_epoch_end, argument));
    const auto [epochs, logs] = get(model)->changing([&](const nn::Model& net) {
      return net.fit(item_from(view(x)), item_from(view(y)), chosen);
    });
    List list;
    for (std::size_t i = 0; i < epochs.size(); ++i) {
      list.entries.push_back({"epoch", epochs[i]});
      for (const auto& [name, value] : logs[i]) list.entries.push_back({name, value});
    }
    return list;
  });
}

tenrill_error* tenrill_keras_evaluate(tenrill_keras* model, tenrill_values x, tenrill_values y,
                                      tenrill_values options, tenrill_list** logs) {
  return give(__func__, logs, [&] {
    Arguments given(options);
    nn::EvaluateOptions chosen{.sample_weight = item_option(given, "sample_weight")};
    given.option("batch_size", chosen.batch_size);
    given.finish();
    return get(model)->reading([&](const nn::Model& net) {
      return list_of(net.evaluate(item_from(view(x)), item_from(view(y)), chosen));
    });
  });
}

tenrill_error* tenrill_keras_predict(tenrill_keras* model, tenrill_values x, tenrill_values options,
                                     tenrill_list** outputs) {
  return give(__func__, outputs, [&] {
    Arguments given(options);
    nn::PredictOptions chosen;
    given.option("batch_size", chosen.batch_size);
    given.finish();
    const data::Item results = get(model)->reading(
        [&](const nn::Model& net) { return net.predict_all(item_from(view(x)), chosen); });
    List list = list_of(results.tensors());
    for (std::size_t i = 0; i < results.names().size(); ++i)
      list.entries[i].name = results.names()[i];
    return list;
  });
}

}  // extern "C"
}  // namespace tenrill::c
