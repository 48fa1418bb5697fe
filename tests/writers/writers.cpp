#include "writers/writers.h"

#include <tenrill/tenrill.h>

#include "support/support.h"

namespace writers {
namespace {

using Path = const std::filesystem::path&;

// Noise, so that it does not pack well. The first element is the version.
tr::Tensor values_of(int version) {
  return tr::random::uniform({256, 256}, {.seed = {1, version}}).at(0, 0).set(version);
}

int version_of(const tr::Tensor& values) {
  const auto version = static_cast<int>(values(0, 0).item<float>());
  if (!support::same(values, values_of(version), 1e-6)) throw std::runtime_error("it is mixed");
  return version;
}

tr::TensorMap named_values(int version) { return {{"x", values_of(version)}}; }

tr::nn::Model network(int version) {
  tr::nn::Sequential model(tr::nn::Input({256}), tr::nn::Dense(256, {.use_bias = false}));
  model.set_weights({values_of(version)});
  return model;
}

// From memory, since a test may have limited what can be written.
tr::Model served(int version) {
  const tr::Tensor weights = values_of(version);
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  static_cast<void>(tr::matmul(graph.placeholder(tr::DType::float32, {-1, 256}, "x"), weights));
  const tr::EagerScope eagerly;
  return tr::Model::from_bytes(graph.to_graph_def());
}

int read_model(Path path) { return version_of(tr::Model::load(path)(tr::eye(256)).only()); }
int read_checkpoint(Path path) { return version_of(tr::load_checkpoint(path).at("x")); }
int read_npz(Path path) { return version_of(tr::load_npz(path).at("x")); }

template <auto Load>
int read_weights(Path path) {
  const tr::nn::Model model = network(0);
  std::invoke(Load, model, path);
  return version_of(model.get_weights().at(0));
}

void write_graph(Path path, int version) {
  const tr::Graph graph;
  graph.constant(values_of(version), "x");
  tr::save_graph(path, graph);
}

int read_records(Path path) {
  const tr::data::Dataset rows = tr::data::from_tfrecords(path, {{.name = "x", .shape = {256}}});
  return version_of((*rows.batch(1000).begin())[0]);
}

template <bool Compress>
void write_records(Path path, int version) {
  tr::data::write_tfrecords(path, tr::data::from_tensor_slices(named_values(version)),
                            {.compress = Compress});
}

void write_trace(Path path, int version) {
  tr::Profile{{{.node = std::string(1 << 18, 'x') + "=" + std::to_string(version)}}}
      .save_chrome_trace(path);
}

int read_trace(Path path) {
  const std::string text = support::read_file(path);
  if (!text.ends_with("]}\n")) throw std::runtime_error("it is cut short");
  return std::stoi(text.substr(text.find('=') + 1));
}

void write_bytes(Path path, int version) {
  const auto bytes = values_of(version).bytes();
  tr::write_file(path, tr::tensor(std::string_view(reinterpret_cast<const char*>(bytes.data()),
                                                   bytes.size())));
}

int read_bytes(Path path) {
  const std::string bytes = support::read_file(path);
  return version_of(
      tr::Tensor::copy(tr::DType::float32, std::as_bytes(std::span(bytes)), {256, 256}));
}

}  // namespace

const std::vector<Writer>& all() {
  using Model = tr::nn::Model;
  static const std::vector<Writer> table{
      {"npy", "x.npy", [](Path p, int v) { tr::save_npy(p, values_of(v)); },
       [](Path p) { return version_of(tr::load_npy(p)); }},
      {"npz", "x.npz", [](Path p, int v) { tr::save_npz(p, named_values(v)); }, read_npz},
      {"packed_npz", "x.npz",
       [](Path p, int v) { tr::save_npz(p, named_values(v), {.compress = true}); }, read_npz},
      {"bytes", "x", write_bytes, read_bytes},
      {"graph", "x.pb", write_graph,
       [](Path p) { return version_of(tr::Session(tr::load_graph(p)).run({}, {"x"}).at(0)); }},
      {"checkpoint", "x", [](Path p, int v) { tr::save_checkpoint(p, named_values(v)); },
       read_checkpoint},
      {"manager", "x", [](Path p, int v) { tr::CheckpointManager(p, {1}).save(named_values(v)); },
       read_checkpoint},
      {"tfrecords", "x", write_records<false>, read_records},
      {"packed_tfrecords", "x", write_records<true>, read_records},
      {"trace", "x.json", write_trace, read_trace},
      {"weights", "x", [](Path p, int v) { network(v).save_weights(p); },
       read_weights<&Model::load_weights>},
      {"keras", "x.keras", [](Path p, int v) { tr::keras::save(network(v), p); }, read_model},
      {"keras_weights", "x.weights.h5",
       [](Path p, int v) { tr::keras::save_weights(network(v), p); },
       read_weights<tr::keras::load_weights>},
      {"exported", "x", [](Path p, int v) { network(v).export_saved_model(p); }, read_model},
      {"optimized", "x", [](Path p, int v) { served(v).save_optimized(p); }, read_model},
      {"frozen", "x.pb", [](Path p, int v) { served(v).save_frozen(p); }, read_model},
  };
  return table;
}

}  // namespace writers
