#include "proto/wire.h"

#include <tenrill/base/limits.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "base/fail.h"
#include "proto/checkpoint.h"
#include "proto/config.h"
#include "proto/event.h"
#include "proto/example.h"
#include "proto/graph.h"
#include "proto/object_graph.h"
#include "proto/saved_model.h"
#include "proto/structure.h"

namespace tenrill::proto {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;
using protozero::pbf_writer;

template <class T>
concept Varint = std::is_integral_v<T> || std::is_enum_v<T>;
template <class T>
concept Number = Varint<T> || std::is_floating_point_v<T>;
template <class T>
concept Struct = std::is_base_of_v<Message, T>;

// A map is a repeated field of these.
template <class Value>
struct MapEntry : Message {
  std::string key;
  Value value{};

  static void fields(auto& self, auto&& field) {
    field(1, self.key);
    field(2, self.value);
  }
};

template <class T>
constexpr pbf_wire_type wire_type_of() {
  if (Varint<T>) return pbf_wire_type::varint;
  if (std::is_same_v<T, float>) return pbf_wire_type::fixed32;
  if (std::is_same_v<T, double>) return pbf_wire_type::fixed64;
  return pbf_wire_type::length_delimited;
}

class Reader {
 public:
  Reader(std::string_view bytes, int depth) : pbf_(bytes.data(), bytes.size()), depth_(depth) {
    if (depth > limits::max_proto_depth) {
      fail(ErrorCode::data_loss, "its messages nest more than {} deep", limits::max_proto_depth);
    }
  }

  template <Struct M>
  void read_message(M& message) {
    for (const char* start = position(); pbf_.next(); start = position()) {
      const auto number = static_cast<int>(pbf_.tag());
      bool known = false;
      M::fields(message, [&](int candidate, auto& value) {
        if (candidate != number) return;
        known = true;
        read(value);
      });
      if (known) continue;
      pbf_.skip();
      message.unknown_fields.append(start, position());
    }
  }

 private:
  [[nodiscard]] const char* position() const { return pbf_.data().data(); }

  std::string_view bytes() {
    const protozero::data_view view = pbf_.get_view();
    return {view.data(), view.size()};
  }

  template <class T>
  void read(T& value) {
    if (pbf_.wire_type() != wire_type_of<T>()) {
      fail(ErrorCode::data_loss, "field {} has the wrong type", pbf_.tag());
    }
    if constexpr (Struct<T>) {
      Reader(bytes(), depth_ + 1).read_message(value);
    } else if constexpr (Varint<T>) {
      value = static_cast<T>(pbf_.get_int64());
    } else if constexpr (std::is_same_v<T, float>) {
      value = pbf_.get_float();
    } else if constexpr (std::is_same_v<T, double>) {
      value = pbf_.get_double();
    } else {
      value = bytes();
    }
  }

  template <class T>
  void read(std::optional<T>& value) {
    read(value ? *value : value.emplace());
  }

  template <class T>
  void read(std::vector<T>& values) {
    if constexpr (Number<T>) {
      if (pbf_.wire_type() == pbf_wire_type::length_delimited) {
        read_packed(values);
        return;
      }
    }
    T value{};
    read(value);
    values.push_back(std::move(value));
  }

  template <class T>
  void read(Map<T>& map) {
    MapEntry<T> entry;
    read(entry);
    map.insert_or_assign(std::move(entry.key), std::move(entry.value));
  }

  template <Number T>
  void read_packed(std::vector<T>& values) {
    if constexpr (Varint<T>) {
      for (const std::int64_t value : pbf_.get_packed_int64()) {
        values.push_back(static_cast<T>(value));
      }
    } else {
      const std::string_view packed = bytes();
      if (packed.size() % sizeof(T) != 0) throw protozero::end_of_buffer_exception();
      for (std::size_t at = 0; at < packed.size(); at += sizeof(T)) {
        std::memcpy(&values.emplace_back(), &packed[at], sizeof(T));
      }
    }
  }

  pbf_reader pbf_;
  int depth_;
};

class Writer {
 public:
  template <Struct M>
  static std::string bytes_of(const M& message) {
    Writer writer;
    M::fields(message, [&](int number, const auto& value) {
      writer.write_field(static_cast<unsigned>(number), value);
    });
    return std::move(writer.bytes_) + message.unknown_fields;
  }

 private:
  template <class T>
  void write(unsigned number, const T& value) {
    if constexpr (Struct<T>) {
      append_field(bytes_, number, bytes_of(value));
    } else if constexpr (Varint<T>) {
      pbf_writer(bytes_).add_int64(number, static_cast<std::int64_t>(value));
    } else if constexpr (std::is_same_v<T, float>) {
      pbf_writer(bytes_).add_float(number, value);
    } else if constexpr (std::is_same_v<T, double>) {
      pbf_writer(bytes_).add_double(number, value);
    } else {
      append_field(bytes_, number, value);
    }
  }

  template <class T>
  void write_field(unsigned number, const T& value) {
    if constexpr (Struct<T>) {
      write_field(number, bytes_of(value));
    } else if constexpr (std::is_floating_point_v<T>) {
      if (value != 0 || std::signbit(value)) write(number, value);
    } else if (value != T{}) {
      write(number, value);
    }
  }

  template <class T>
  void write_field(unsigned number, const std::optional<T>& value) {
    if (value) write(number, *value);
  }

  template <class T>
  void write_field(unsigned number, const std::vector<T>& values) {
    if constexpr (Varint<T>) {
      std::string packed;
      for (const T value : values) {
        protozero::add_varint_to_buffer(&packed, static_cast<std::uint64_t>(value));
      }
      write_field(number, packed);
    } else if constexpr (Number<T>) {
      const auto* first = reinterpret_cast<const char*>(values.data());
      write_field(number, std::string_view(first, values.size() * sizeof(T)));
    } else {
      for (const T& value : values) write(number, value);
    }
  }

  template <class T>
  void write_field(unsigned number, const Map<T>& map) {
    for (const auto& [key, value] : map) {
      Writer entry;
      entry.write(1, key);
      entry.write(2, value);
      write(number, entry.bytes_);
    }
  }

  std::string bytes_;
};

void require_within_limit(std::size_t size) {
  if (size > limits::max_proto_bytes) {
    fail("it has {} bytes; a protocol buffer can have at most {}", size, limits::max_proto_bytes);
  }
}

static_assert(std::endian::native == std::endian::little, "packed floats are copied as they are");

}  // namespace

template <class M>
M parse(std::string_view bytes) {
  require_within_limit(bytes.size());
  try {
    M message;
    Reader(bytes, 0).read_message(message);
    return message;
  } catch (const protozero::end_of_buffer_exception&) {
    fail(ErrorCode::data_loss, "it ends in the middle of a field");
  } catch (const protozero::exception&) {
    fail(ErrorCode::data_loss, "it is not a protocol buffer");
  }
}

template <class M>
std::string serialize(const M& message) {
  return Writer::bytes_of(message);
}

void append_field(std::string& message, unsigned number, std::string_view bytes) {
  require_within_limit(message.size() + bytes.size());
  pbf_writer(message).add_bytes(number, bytes.data(), bytes.size());
}

template AssetFileDef parse(std::string_view);
template AttrValue parse(std::string_view);
template Example parse(std::string_view);
template Feature parse(std::string_view);
template OpList parse(std::string_view);
template FunctionDef parse(std::string_view);
template MetaGraphDef parse(std::string_view);
template VariableDef parse(std::string_view);
template NodeDef parse(std::string_view);
template RunMetadata parse(std::string_view);
template GraphDef parse(std::string_view);
template OpDef parse(std::string_view);
template SavedModel parse(std::string_view);
template SavedObjectGraph parse(std::string_view);
template TrackableObjectGraph parse(std::string_view);

template std::string serialize(const AttrValue&);
template std::string serialize(const ConfigProto&);
template std::string serialize(const Event&);
template std::string serialize(const Example&);
template std::string serialize(const Feature&);
template std::string serialize(const FunctionDef&);
template std::string serialize(const GraphDef&);
template std::string serialize(const HandleData&);
template std::string serialize(const OpDef&);
template std::string serialize(const SavedModel&);
template std::string serialize(const SavedObjectGraph&);
template std::string serialize(const ServerDef&);
template std::string serialize(const StructuredValue&);
template std::string serialize(const TrackableObjectGraph&);
template std::string serialize(const VariableDef&);
template std::string serialize(const RunOptions&);
template std::string serialize(const TensorProto&);

}  // namespace tenrill::proto
