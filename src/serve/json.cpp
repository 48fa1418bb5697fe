// The library's only source that includes nlohmann/json, which is slow to compile.

#include <tenrill/base/limits.h>
#include <tenrill/serve/profile.h>

#include <array>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "io/atomic_file.h"
#include "io/files.h"
#include "serve/settings.h"

namespace tenrill {
namespace {

using Json = nlohmann::json;

constexpr int format_version = 1;

constexpr std::array switches{
    std::pair{"calling_thread", &Settings::calling_thread},
    std::pair{"one_thread", &Settings::one_thread}, std::pair{"grappler", &Settings::grappler},
    std::pair{"onednn", &Settings::onednn}, std::pair{"widen", &Settings::widen}};

Shape shape_from(const Json& json) {
  const auto is_size = [](const Json& size) { return size.is_number_unsigned(); };
  if (!json.is_array() || !std::all_of(json.begin(), json.end(), is_size)) {
    fail(ErrorCode::data_loss, "a shape is not a list of sizes");
  }
  const Shape shape(json.get<std::vector<std::int64_t>>());
  static_cast<void>(shape.num_elements());  // throws for one that no tensor can have
  return shape;
}

Settings settings_from(const Json& json) {
  const auto version = json.at("version").get<int>();
  if (version != format_version) {
    fail(ErrorCode::unimplemented, "its version is {}, and this tenrill reads {}", version,
         format_version);
  }
  Settings settings;
  for (const auto& [name, member] : switches) {
    if (json.contains(name)) settings.*member = json.at(name).get<bool>();
  }
  settings.xla = json.value("xla", std::set<std::string>());
  if (!json.contains("shapes")) return settings;
  for (const auto& [signature, inputs] : json.at("shapes").get_ref<const Json::object_t&>()) {
    auto& shapes = settings.shapes[signature];
    for (const auto& [input, shape] : inputs.get_ref<const Json::object_t&>())
      shapes[input] = shape_from(shape);
  }
  return settings;
}

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

Settings read_settings(const std::filesystem::path& folder) {
  std::error_code ignored;
  if (!std::filesystem::exists(folder / settings_file, ignored)) return {};
  try {
    const std::string text = io::read_start(folder / settings_file, limits::max_settings_bytes + 1);
    if (text.size() > limits::max_settings_bytes) {
      fail(ErrorCode::data_loss, "it has over {} bytes", limits::max_settings_bytes);
    }
    return settings_from(Json::parse(text));
  } catch (const std::exception& error) {
    fail(ErrorCode::data_loss, "{}: {}. Without that file, the model loads with default settings.",
         settings_file, error.what());
  }
}

std::string to_json(const Settings& settings) {
  Json json{{"version", format_version}};
  if (!settings.xla.empty()) json["xla"] = settings.xla;
  for (const auto& [name, member] : switches) {
    if (const std::optional<bool> value = settings.*member) json[name] = *value;
  }
  for (const auto& [signature, inputs] : settings.shapes) {
    Json& shapes = json["shapes"][signature] = Json::object();
    for (const auto& [input, shape] : inputs)
      shapes[input] = std::vector(shape.begin(), shape.end());
  }
  return dump(json, 2);
}

void Profile::save_chrome_trace(const std::filesystem::path& path) const {
  constexpr std::chrono::duration<double, std::micro> microsecond(1);
  Json list = Json::array();
  for (const ProfileEvent& event : events) {
    list.push_back({{"name", event.op},
                    {"ph", "X"},
                    {"ts", event.start / microsecond},
                    {"dur", event.duration / microsecond},
                    {"pid", 0},
                    {"tid", event.thread},
                    {"args", {{"node", event.node}}}});
  }
  with_context(fmt::format("save_chrome_trace(\"{}\")", path.string()),
               [&] { io::write_file(path, dump({{"traceEvents", list}}, -1)); });
}

}  // namespace tenrill
