// One task of a cluster, for cluster_test.py: `cluster_task PART [ARGUMENT]`. TEST_TIMEOUT and
// TEST_JOIN_TIMEOUT are in seconds.
#include <tenrill/tenrill.h>

#include <cstdlib>
#include <iostream>
#include <thread>

namespace {

namespace tr = tenrill;
namespace nn = tenrill::nn;
namespace distribute = tenrill::distribute;
using tr::Tensor;

std::chrono::seconds seconds_in(const char* variable) {
  const char* text = std::getenv(variable);
  return std::chrono::seconds(text != nullptr ? std::stoi(text) : 60);
}

distribute::Strategy join(bool python_peers = false) {
  return distribute::MultiWorkerMirroredStrategy({.timeout = seconds_in("TEST_TIMEOUT"),
                                                  .join_timeout = seconds_in("TEST_JOIN_TIMEOUT"),
                                                  .python_peers = python_peers});
}

void say(const auto& value) { std::cout << value << '\n' << std::flush; }

// The chief lives on, so only a message can tell the others.
void fit_until_the_chief_throws(const distribute::Strategy& strategy) try {
  const nn::Sequential model(nn::Input({1}), nn::Dense(1));
  model.compile("sgd", "mse", {.strategy = strategy});
  const nn::Callback thrower{.on_epoch_end = [](nn::Run& run) {
    if (run.is_chief()) throw std::length_error("out of paper");
  }};
  model.fit(tr::ones({4, 1}), tr::ones({4}), {.verbose = 0, .callbacks = {thrower}});
} catch (const std::length_error&) {
  std::cin.get();
}

// A collective for each line of input, which says what kind.
void obey(const std::string& /*argument*/) {
  const distribute::Strategy strategy = join();
  const auto total = [&] { return strategy.all_reduce(strategy.replica_index() + 1); };
  const auto traced = tr::jit(total);
  say("joined");
  for (std::string line; std::getline(std::cin, line);) {
    if (line == "throw") strategy.run([] { throw std::runtime_error("out of patience"); });
    if (line == "average") static_cast<void>(strategy.average_gradients({tr::ones({})}));
    if (line == "fit") fit_until_the_chief_throws(strategy);
    const Tensor result = line == "eager" ? total() : strategy.run(traced).front();
    say(result.item<std::int64_t>());
  }
}

void reduce_with_python(const std::string& /*argument*/) {
  const distribute::Strategy strategy = join(true);
  for (const float scale : {1.F, 10.F})
    say(tr::sum(strategy.all_reduce(tr::tensor({1.F, 2.F}) * scale)).item<float>());
}

void train(const std::string& argument) {
  const distribute::Strategy strategy = join();
  const std::filesystem::path folder = argument;
  tr::random::set_seed(1);
  const Tensor x = tr::random::normal({203, 8});
  const nn::Sequential model(nn::Input({8}), nn::Dense(30, {.activation = "relu"}),
                             nn::BatchNormalization(), nn::Dropout(0.2), nn::Dense(1));
  model.compile(nn::Adam(), "mse", {.metrics = {"mae"}, .strategy = strategy});
  const nn::Callback tell{.on_train_batch_end = [](nn::Run& run) {
    std::cerr << "step " << run.total_steps() << '\n';
  }};
  model.fit(x, tr::sum(x, {.axis = 1}),
            {.epochs = 12,
             .batch_size = 8,
             .callbacks = {nn::BackupAndRestore(folder / "backup", {.save_freq = 7}),
                           nn::ModelCheckpoint(folder / "kept"), nn::CSVLogger(folder / "log.csv"),
                           nn::TensorBoard(folder / "board"), tell},
             .validation_split = 0.1});
  model.save_checkpoint(folder / "final");
  model.export_saved_model(folder / "exported");
  tr::keras::save(model, folder / "model.keras");
  std::cout << std::hexfloat;
  for (const Tensor& weight : model.get_weights()) say(tr::sum(weight).item<float>());
  if (strategy.is_chief()) {
    const Tensor served = tr::Model::load(folder / "exported")(x).begin()->second;
    if (tr::max(tr::abs(served - model.predict(x))).item<float>() > 1e-4F)
      throw std::runtime_error("the export differs");
  }
}

// The second worker differs from the first in what the argument names.
void differ(const std::string& argument) {
  const distribute::Strategy strategy = join();
  const auto choose = [&](const char* what, const auto& usual,
                          const auto& odd) -> std::common_type_t<decltype(usual), decltype(odd)> {
    return argument == what && !strategy.is_chief() ? odd : usual;
  };
  const Tensor x = tr::ones({choose("rows", 8, 12), 2});
  const nn::Sequential model(
      nn::Input({2}),
      nn::Dense(choose("units", 3, 4),
                {.activation = choose("activation", "tanh", "sigmoid"),
                 .bias_initializer = "ones",
                 .kernel_regularizer = nn::regularizers::l2(choose("penalty", 0.01, 0.02))}),
      nn::Dense(1));
  if (argument == "weights" || argument == "rate") {
    model.weights().front().assign_add(tr::ones({2, 3}) * choose("weights", 0, 1));
    const nn::SGD optimizer(choose("rate", 0.1, 0.01));
    const auto step = tr::jit([&] {
      tr::GradientTape tape;
      optimizer.minimize(tape, tr::mean(model(x)), model.trainable_weights());
    });
    for (int steps = 0; steps < 10; ++steps) strategy.run(step);
  }
  const nn::Loss loss = nn::Huber({.delta = choose("delta", 1.0, 0.01)});
  model.compile(choose("optimizer", "sgd", "adam"), choose("loss", loss, nn::Loss("mae")),
                {.strategy = strategy});
  model.fit(x, x(":, 0") * choose("labels", 5, 6),
            {.epochs = choose("epochs", 1, 2),
             .batch_size = 4,
             .sample_weight = x(":, 0") * choose("sample_weight", 1, 2)});
}

distribute::ClusterOptions remote_options() {
  return {.timeout = seconds_in("TEST_TIMEOUT"), .join_timeout = seconds_in("TEST_JOIN_TIMEOUT")};
}

void serve(const std::string& /*argument*/) { distribute::serve(remote_options()); }

// Adds each line of input to a variable on the other task, by an op and by a function.
void use_remote(const std::string& /*argument*/) {
  distribute::connect(remote_options());
  say(tr::devices().back());
  const Tensor here = tr::ones({2}) + 1;
  const tr::DeviceScope there("/job:worker/task:1/cpu:0");
  const tr::Variable total(tr::zeros({2}));
  say(nn::Sequential(nn::Input({2}), nn::Dense(1)).weights().front().read().device());
  const auto add = tr::jit([&](const Tensor& x) {
    total.assign_add(x);
    return tr::sum(total);
  });
  for (float number = 0; std::cin >> number;) {
    const Tensor scaled = here * number;
    const Tensor result = add(scaled);
    const float value = result.item<float>();
    std::cout << here.device() << ' ' << scaled.device() << ' ' << result.device() << ' ';
    say(value);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)(const std::string&)> parts{
      {"obey", obey},   {"python", reduce_with_python}, {"train", train}, {"differ", differ},
      {"serve", serve}, {"remote", use_remote}};
  if (argc < 2) return 2;
  parts.at(argv[1])(argc > 2 ? argv[2] : "");
} catch (const std::exception& error) {
  std::cerr << "failed: " << error.what() << '\n';
  return 1;
}
