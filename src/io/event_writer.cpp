// Summaries as `tf.summary` writes them: a tensor, and the name of the plugin that shows it.

#include <tenrill/io/events.h>

#include <mutex>

#include "base/fail.h"
#include "core/print_text.h"
#include "io/event_file.h"
#include "io/event_histogram.h"
#include "io/file_call.h"
#include "proto/graph.h"

namespace tenrill {

class detail::EventWriterState {
 public:
  explicit EventWriterState(const std::filesystem::path& folder) : folder_(folder), file_(folder) {}

  /// Logs the serialized tensor that `make_tensor` gives.
  template <class MakeTensor>
  void log(std::string_view method, std::string_view plugin, std::string_view tag,
           std::int64_t step, const MakeTensor& make_tensor) {
    const auto call = [&] {
      return fmt::format("EventWriter(\"{}\").{}({})", folder_.string(), method,
                         printing::quote(tag));
    };
    with_context(call, [&] {
      // TensorBoard cannot parse an event whose tag is other bytes.
      if (tag.empty() || !printing::is_utf8(tag)) fail("a tag must be UTF-8, and not empty");
      proto::Event event{.step = step};
      proto::SummaryValue& value = event.summary.value.emplace_back();
      value.tag = tag;
      value.tensor = make_tensor();
      value.metadata.plugin_data.plugin_name = plugin;

      const std::lock_guard lock(mutex_);
      const std::string_view first = plugins_.try_emplace(value.tag, plugin).first->second;
      if (first != plugin) fail("the tag is in use for {}; choose another", first);
      file_.append(std::move(event));
    });
  }

  void flush() const {
    io::file_call(fmt::format("EventWriter(\"{}\").flush", folder_.string()),
                  [&] { file_.flush(); });
  }

 private:
  std::filesystem::path folder_;
  std::mutex mutex_;
  io::EventFile file_;
  proto::Map<std::string_view> plugins_;  // TensorBoard shows a tag by its first value's plugin
};

namespace {

detail::EventWriterState& live_writer(const std::shared_ptr<detail::EventWriterState>& state) {
  if (!state) fail(ErrorCode::failed_precondition, "this EventWriter was moved from");
  return *state;
}

template <class Content>
std::string summary_tensor(DType dtype, const proto::TensorShape& shape, const Content& content) {
  constexpr unsigned tensor_content = 4;
  std::string bytes = proto::serialize(proto::TensorProto{{}, dtype, shape});
  proto::append_field(bytes, tensor_content,
                      {reinterpret_cast<const char*>(&content), sizeof content});
  return bytes;
}

}  // namespace

EventWriter::EventWriter(const std::filesystem::path& folder) {
  io::file_call("EventWriter", folder, [&] {
    if (folder.empty()) fail("the path is empty");
    state_ = std::make_shared<detail::EventWriterState>(folder);
  });
}

void EventWriter::scalar(std::string_view tag, double value, std::int64_t step) const {
  live_writer(state_).log("scalar", "scalars", tag, step, [&] {
    return summary_tensor(DType::float32, {}, static_cast<float>(value));
  });
}

void EventWriter::histogram(std::string_view tag, const Tensor& values, std::int64_t step) const {
  live_writer(state_).log("histogram", "histograms", tag, step, [&] {
    const io::Histogram buckets = io::histogram_of(values);
    return summary_tensor(DType::float64, {{}, {{{}, std::ssize(buckets)}, {{}, 3}}}, buckets);
  });
}

void EventWriter::text(std::string_view tag, std::string_view markdown, std::int64_t step) const {
  live_writer(state_).log("text", "text", tag, step, [&] {
    return proto::serialize(
        proto::TensorProto{{}, DType::string, proto::TensorShape(), {std::string(markdown)}});
  });
}

void EventWriter::flush() const { live_writer(state_).flush(); }

}  // namespace tenrill
