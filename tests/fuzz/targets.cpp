#include "fuzz/targets.h"

#include <tenrill/tenrill.h>

#include <array>
#include <stdexcept>

#include "cli/nested_list.h"
#include "cli/value.h"
#include "io/checkpoint_index.h"
#include "io/io_ops.h"
#include "io/tfrecord_file.h"
#include "proto/checkpoint.h"
#include "proto/example.h"
#include "proto/object_graph.h"
#include "proto/saved_model.h"
#include "serve/signature_info.h"
#include "support/support.h"

namespace fuzz {
namespace {

namespace fs = std::filesystem;
namespace proto = tr::proto;

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

template <class Work>
bool succeeds(const Work& work) try {
  work();
  return true;
} catch (const tr::Error&) {
  return false;
}

const fs::path& scratch() {
  static const support::TempDir folder;
  return folder.path();
}

fs::path as_file(std::string_view bytes, const char* name = "input") {
  support::write_file(scratch() / name, bytes);
  return scratch() / name;
}

std::span<const std::byte> as_bytes(std::string_view text) {
  return std::as_bytes(std::span(text));
}

// Printing reads the elements, and the first and last of them always.
void look_at(const tr::Tensor& x) {
  if (x.size() > 0) require(!to_string(x, {.threshold = 16}).empty(), "a tensor prints");
}

template <class Message>
void rewrite(std::string_view bytes) {
  const std::string once = proto::serialize(proto::parse<Message>(bytes));
  std::string twice;
  succeeds([&] { twice = proto::serialize(proto::parse<Message>(once)); });
  require(twice == once, "what was written reads back as it was");
}

void inspect(std::string_view saved_model) {
  for (const auto& meta_graph : proto::parse<proto::SavedModel>(saved_model).meta_graphs) {
    const auto graph = proto::parse<proto::GraphDef>(meta_graph.graph_def);
    tr::io::io_ops_in(graph, meta_graph);
    tr::declared_signatures(meta_graph, graph);
  }
}

void read_example(std::string_view bytes) {
  const tr::Example example = tr::Example::parse(bytes);
  for (const std::string& name : example.names()) look_at(example.at(name));
}

// The first byte chooses the message.
void protobuf(std::string_view bytes) {
  static constexpr std::array readers{
      inspect,
      read_example,
      rewrite<proto::GraphDef>,
      rewrite<proto::SavedModel>,
      rewrite<proto::SavedObjectGraph>,
      rewrite<proto::TrackableObjectGraph>,
      rewrite<proto::AttrValue>,
      rewrite<proto::OpDef>,
      rewrite<proto::VariableDef>,
  };
  if (bytes.empty()) return;
  readers[static_cast<unsigned char>(bytes[0]) % readers.size()](bytes.substr(1));
}

void npy(std::string_view bytes) { look_at(tr::parse_npy(as_bytes(bytes))); }

void npz(std::string_view bytes) {
  for (const auto& [name, array] : tr::parse_npz(as_bytes(bytes))) look_at(array);
}

// The weights are those of one Dense layer, so only such a model gets as far as being compiled.
void keras_config(std::string_view text) {
  static const bool has_weights = [] {
    const tr::nn::Sequential model(tr::nn::Input({3}), tr::nn::Dense(2));
    tr::keras::save_weights(model, scratch() / "model.weights.h5");
    return true;
  }();
  require(has_weights, "there are weights");
  const bool is_keras_2 = text.find("batch_input_shape") != text.npos;
  as_file(is_keras_2 ? R"({"keras_version": "2.15"})" : R"({"keras_version": "3.9"})",
          "metadata.json");
  as_file(text, "config.json");
  static_cast<void>(tr::keras::load(scratch()));
}

void slices(std::string_view notation) {
  static const tr::Tensor x = tr::reshape(tr::arange(1, 61), {3, 4, 5});
  const tr::Tensor part = x(notation);
  const auto total = [](const tr::Tensor& values) { return tr::sum(tr::flatten(values)); };
  // Setting can need more axes than TensorFlow's kernels have.
  succeeds([&] {
    const tr::Tensor rest = x.at(notation).set(0);
    require((total(part) + total(rest) == total(x)).item<bool>(), "a slice sets what it reads");
  });
}

void literals(std::string_view text) {
  using enum tr::DType;
  // Text with a slash could name a file of this machine, and no argument has a NUL.
  if (text.find_first_of(std::string_view("/\0", 2)) == text.npos) {
    for (const tr::DType dtype : {float32, float16, int8, uint64, boolean, complex64, string}) {
      const tr::TensorInfo input{"x", dtype, tr::Shape::unknown_rank()};
      succeeds([&] { look_at(tr::cli::read_value(std::string(text), input)); });
    }
  }
  const tr::cli::NestedList list = tr::cli::parse_nested_list(text);
  require(list.shape.num_elements() == list.items.size(), "a list fills its shape");
}

void csv(std::string_view bytes) {
  const fs::path file = as_file(bytes);
  succeeds([&] { static_cast<void>(tr::data::load_csv(file, {.missing = 0, .header = false})); });
  const tr::data::Item table = tr::data::load_csv(file, {.missing = 0});
  for (const tr::Tensor& column : table.tensors())
    require(column.size() == table[0].size(), "columns are equally long");
}

void idx(std::string_view bytes) { look_at(tr::data::load_idx(as_file(bytes))); }

void tf_config(std::string_view text) {
  const tr::distribute::Cluster cluster = tr::distribute::parse_tf_config(text);
  require(std::cmp_less(cluster.task, cluster.jobs.at(cluster.job).size()), "it is in its cluster");
}

// Both kinds of file that have checksums. An index ends in its mark.
void checksummed(std::string_view bytes) {
  const fs::path file = as_file(bytes);
  if (bytes.ends_with("\x47\xdb")) return tr::io::verify_checkpoint_index(file);
  tr::io::TFRecordInput records(file);
  for (std::string record; records.read(record);) succeeds([&] { read_example(record); });
}

}  // namespace

std::span<const Target> targets() {
  static constexpr auto all = std::to_array<Target>({{"protobuf", protobuf},
                                                     {"npy", npy},
                                                     {"npz", npz},
                                                     {"keras_config", keras_config, true},
                                                     {"slices", slices},
                                                     {"literals", literals},
                                                     {"csv", csv},
                                                     {"idx", idx},
                                                     {"tf_config", tf_config, true},
                                                     {"checksummed", checksummed}});
  return all;
}

bool accepts(const Target& target, std::string_view bytes) {
  return succeeds([&] { target.read(bytes); });
}

}  // namespace fuzz
