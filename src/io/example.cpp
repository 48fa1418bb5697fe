#include "proto/example.h"

#include <tenrill/io/example.h>

#include "base/fail.h"

namespace tenrill {
namespace {

template <class T>
std::string feature(std::optional<proto::ValueList<T>> proto::Feature::* list,
                    std::vector<T> values) {
  proto::Feature message;
  (message.*list).emplace().value = std::move(values);
  return proto::serialize(message);
}

}  // namespace

Example Example::parse(std::string_view bytes) {
  const auto message =
      with_context("Example::parse", [&] { return proto::parse<proto::Example>(bytes); });
  Example example;
  example.features_.insert(message.features.feature.begin(), message.features.feature.end());
  return example;
}

Example& Example::set_floats(const std::string& name, std::vector<float> values) {
  features_[name] = feature(&proto::Feature::float_list, std::move(values));
  return *this;
}

Example& Example::set_ints(const std::string& name, std::vector<std::int64_t> values) {
  features_[name] = feature(&proto::Feature::int64_list, std::move(values));
  return *this;
}

Example& Example::set_strings(const std::string& name, std::vector<std::string> values) {
  features_[name] = feature(&proto::Feature::bytes_list, std::move(values));
  return *this;
}

std::vector<std::string> Example::names() const {
  std::vector<std::string> all;
  all.reserve(features_.size());
  for (const auto& [name, bytes] : features_) all.push_back(name);
  return all;
}

Tensor Example::at(const std::string& name) const {
  return with_context("Example::at", [&] {
    const auto found = features_.find(name);
    if (found == features_.end()) {
      fail(ErrorCode::not_found, "no feature \"{}\". It has: {}.", name, quoted_list(features_));
    }
    const auto message = proto::parse<proto::Feature>(found->second);
    const auto vector = [](const auto& list) {
      return Tensor::copy(list.value, {list.value.size()});
    };
    if (message.bytes_list) return vector(*message.bytes_list);
    if (message.int64_list) return vector(*message.int64_list);
    return vector(message.float_list.value_or(proto::ValueList<float>()));
  });
}

std::string Example::serialize() const {
  proto::Example message;
  message.features.feature.insert(features_.begin(), features_.end());
  return proto::serialize(message);
}

Tensor serialize_examples(const std::vector<Example>& examples) {
  std::vector<std::string> records;
  records.reserve(examples.size());
  for (const Example& example : examples) records.push_back(example.serialize());
  return Tensor::copy(records, {records.size()});
}

}  // namespace tenrill
