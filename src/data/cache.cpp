#include "core/thread_state.h"
#include "data/reader.h"
#include "io/file_call.h"
#include "io/tfrecord_file.h"
#include "ops/common.h"

namespace tenrill::data {
namespace {

// What is cached is the same in every pass.
Stage frozen_after(const Dataset& input) {
  if (input.is_endless()) fail("Dataset::cache: the dataset is endless. Cache it before repeat.");
  Stage stage = stage_after(input);
  stage.passes = nullptr;
  stage.needs_seed = false;
  stage.repeats_randomly = false;
  return stage;
}

// A cache file is a TFRecord file of this text, and then a TensorProto for each tensor of each
// item. TensorFlow's own keeps an index in memory, and leaves a lock behind when it is killed.
std::string cache_title(const Dataset& input) {
  const std::optional<std::int64_t> size = input.size();
  return fmt::format("a cache of {} items of {}, with the names: {}",
                     size ? std::to_string(*size) : "some", spec_text(input.spec()),
                     quoted_list(input.names()));
}

Reader cache_writer(const Dataset& input, const std::filesystem::path& file) {
  auto output = std::make_shared<io::TFRecordOutput>(file);
  output->write(cache_title(input));
  return [output, file, read = reader_of(input, {})] {
    std::optional<Item> item = read();
    io::file_call("Dataset::cache", file, [&] {
      if (!item) return output->commit();
      for (const Tensor& tensor : item->tensors()) {
        output->write(ops::run("SerializeTensor", {tensor}).strings()[0]);
      }
    });
    return item;
  };
}

Reader cache_reader(const Dataset& input, const std::filesystem::path& file) {
  auto records = std::make_shared<io::TFRecordInput>(file);
  std::string title;
  if (!records->read(title) || title != cache_title(input)) {
    fail(ErrorCode::failed_precondition, "the file is not {}. Delete it, or name another.",
         cache_title(input));
  }
  return [records, file, spec = input.spec()] {
    return io::file_call("Dataset::cache", file, [&]() -> std::optional<Item> {
      std::vector<Tensor> tensors;
      for (std::string record; tensors.size() < spec.size() && records->read(record);) {
        tensors.push_back(ops::run("ParseTensor", {Value(record).to_tensor()},
                                   {{"out_type", spec[tensors.size()].dtype}}));
      }
      if (tensors.empty()) return std::nullopt;
      require_fit(tensors, spec);
      return tensors;
    });
  };
}

}  // namespace

Dataset Dataset::cache() const {
  const HostScope on_host;
  Stage stage = frozen_after(*this);
  // Through a pass of its own, which stops at an error. TensorFlow's cache would go on if a
  // prefetch asked it to, and later passes would lack that item.
  const Dataset source =
      read_items(stage, [input = *this](const Opening& /*any*/) { return reader_of(input, {}); });
  // The second of the two tensors frees the cache when it goes.
  stage.build = [source, cache = dispatch("AnonymousMemoryCache", {})](const Stage& self,
                                                                       PassState& pass) {
    return dataset_op("CacheDatasetV2", {build(source, pass), Value("").to_tensor(), cache[0]},
                      self.spec);
  };
  return DatasetAccess::make(std::move(stage));
}

Dataset Dataset::cache(const std::filesystem::path& file) const {
  if (file.empty()) fail("Dataset::cache: the path is empty. For memory, pass none.");
  return read_items(frozen_after(*this), [input = *this, file](const Opening& /*any*/) {
    return io::file_call("Dataset::cache", file, [&] {
      std::error_code unreadable;
      return std::filesystem::exists(file, unreadable) ? cache_reader(input, file)
                                                       : cache_writer(input, file);
    });
  });
}

}  // namespace tenrill::data
