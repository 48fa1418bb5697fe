#pragma once

#include <tenrill/base/shape.h>

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "proto/wire.h"

namespace tenrill {

/// How to run an optimised model. They change its speed and never its meaning. What is unset is
/// chosen from the graph's estimated cost.
struct Settings {
  std::optional<bool> calling_thread = {};  ///< Run ops in turn on the caller's thread.
  std::optional<bool> one_thread = {};      ///< Keep each op to one thread, for fixed shapes.
  std::optional<bool> grappler = {};        ///< Run TensorFlow's own optimiser as well.
  std::optional<bool> onednn = {};          ///< Give large ops to oneDNN.
  std::optional<bool> widen = {};           ///< Widen convolutions that have few channels.
  std::set<std::string> xla = {};           ///< The signatures whose `shapes` are compiled.
  /// By signature and input, shapes that get a graph of their own.
  proto::Map<proto::Map<Shape>> shapes = {};
};

/// The file in a SavedModel's folder that has them.
inline constexpr const char* settings_file = "tenrill.json";

/// The settings in a model's folder; all unset if it has none. Throws for a damaged file.
Settings read_settings(const std::filesystem::path& folder);

/// The text of that file.
std::string to_json(const Settings& settings);

}  // namespace tenrill
