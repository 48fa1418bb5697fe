#include "io/text_proto.h"

#include <tenrill/base/limits.h>
#include <tenrill/core/dispatch.h>
#include <tenrill/core/literal.h>

#include <algorithm>

#include "base/fail.h"
#include "core/thread_state.h"
#include "io/text_lines.h"
#include "proto/wire.h"

namespace tenrill::io {
namespace {

struct Field {
  std::string name;
  unsigned number;
};

// The runtime's parser has no such limit, and would overflow the stack.
void refuse_deep_text(std::string_view text) {
  int depth = 0;
  char closer = 0;  // of the string or comment that this is in; a new line ends either
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (closer != 0) {
      if (c == closer || c == '\n') closer = 0;
      if (c == '\\' && closer != '\n' && !text.substr(at + 1).starts_with('\n')) ++at;
    } else if (c == '"' || c == '\'' || c == '#') {
      closer = c == '#' ? '\n' : c;
    } else if (c == '}' || c == '>') {
      depth = std::max(depth - 1, 0);
    } else if ((c == '{' || c == '<') && ++depth > limits::max_proto_depth) {
      fail(ErrorCode::data_loss, "its messages nest more than {} deep", limits::max_proto_depth);
    }
  }
}

// DecodeProtoV2 gives each field that is a message as its bytes, which we put together again.
std::string to_binary(std::string_view text, const std::string& type,
                      const std::vector<Field>& fields) {
  refuse_deep_text(text);
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back(field.name);
  const Attributes attributes{{"message_type", "tensorflow." + type},
                              {"message_format", "text"},
                              {"field_names", names},
                              {"output_types", std::vector(names.size(), DType::string)}};

  const HostScope eagerly;
  std::vector<Tensor> decoded;
  try {
    decoded = dispatch("DecodeProtoV2", {tensor(without_byte_order_mark(text))}, attributes);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::data_loss) throw;
    fail(ErrorCode::data_loss,
         "it is text, but is truncated or is not a {} in protobuf's text format. With "
         "TF_CPP_MIN_LOG_LEVEL=2, TensorFlow prints the line at fault.",
         type);
  }
  const View<const std::int32_t> counts = decoded[0].view<std::int32_t>();
  std::string binary;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const View<const std::string_view> values = decoded[i + 1].strings();
    for (const std::string_view value : values.span().first(static_cast<size_t>(counts[i]))) {
      proto::append_field(binary, fields[i].number, value);
    }
  }
  return binary;
}

}  // namespace

// A binary graph has a control byte right after its first node's name.
bool looks_like_text(std::string_view start) {
  constexpr std::size_t sample = 4096;
  return std::ranges::none_of(start.substr(0, sample),
                              [](unsigned char c) { return c < ' ' && (c < '\t' || c > '\r'); });
}

std::string_view skip_to_first_field(std::string_view text) {
  text = without_byte_order_mark(text);
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (!text.starts_with('#')) return text;
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  }
}

std::string graph_def_from_text(std::string_view text) {
  return to_binary(text, "GraphDef", {{"node", 1}, {"library", 2}, {"versions", 4}});
}

std::string meta_graph_from_text(std::string_view text) {
  return to_binary(text, "MetaGraphDef",
                   {{"graph_def", 2}, {"saver_def", 3}, {"collection_def", 4}});
}

std::string saved_model_from_text(std::string_view text) {
  return to_binary(text, "SavedModel", {{"meta_graphs", 2}});
}

}  // namespace tenrill::io
