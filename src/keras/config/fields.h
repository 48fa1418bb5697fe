#pragma once

#include <optional>

#include <tenrill/keras/custom.h>

#include "keras/config/context.h"

namespace tenrill::keras {

using detail::Fields;

/// One object's config while it is read. Each key has to be taken or dropped.
class detail::Fields {
 public:
  /// `path` is where its weights are.
  Fields(const Json& config, Reading& load, std::string name, std::string place = "");

  /// As a user's class reads it.
  Config as_config() { return Config(*this); }

  /// Throws if it is missing or wrong.
  template <class T>
  T required(std::string_view key);
  /// Leaves `target` alone if the key is missing, and notes a wrong value.
  template <class T>
  void optional(std::string_view key, T& target);
  /// Takes a value as it is; null if it is missing.
  Json take(std::string_view key);
  void rename(std::string_view from, std::string_view to);
  /// Notes each key that is left, unless it is known to change nothing with that value.
  void finish();

  Json left;
  Reading& reading;
  const std::string title;
  const std::string path;
};

/// One of tenrill's values as Keras's. Nothing for one that a config does not need.
template <class T>
std::optional<Json> json_of(const T& value, std::string_view key, Writing& writing);

/// Puts a value into a config, unless it is the usual one.
template <class T>
void put(Json& config, std::string_view key, const T& value, const T* usual, Writing& writing);

}  // namespace tenrill::keras
