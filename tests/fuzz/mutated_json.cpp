#include <nlohmann/json.hpp>
#include <vector>

#include "fuzz/targets.h"

namespace fuzz {
namespace {

using Json = nlohmann::json;

void collect(Json& value, std::vector<Json*>& all) {
  all.push_back(&value);
  if (!value.is_structured()) return;
  for (Json& each : value) collect(each, all);
}

}  // namespace

std::string mutated_json(std::string_view text, std::mt19937& chance) {
  static const Json awkward = Json::parse(R"([
      null, true, false, 0, 1, 2, 3, -1, -2, 7, 255, 65536, 2147483647, 2147483648, 4294967297,
      4611686018427387904, 9223372036854775807, -9223372036854775808, 18446744073709551615,
      0.5, -0.5, 1e30, 1e300, "", "same", "causal", "channels_first", "int32", "string", [], [0],
      [null], [null, null], [1, 1], [0, 0], [-1, -1], [[]], [[1, 1], [1, 1]], {}])");
  Json root = Json::parse(text, nullptr, false);
  if (root.is_discarded()) return "";
  std::vector<Json*> values;
  collect(root, values);
  const auto any = [&]() -> Json& { return *values[chance() % values.size()]; };
  Json& chosen = any();
  const auto way = chance() % 8;
  if (way == 0) {
    chosen = Json(any());
  } else if (way < 4 && chosen.is_array()) {
    chosen.push_back(Json(way == 1 || chosen.empty() ? any() : chosen.back()));
  } else if (chosen.is_structured() && !chosen.empty() && way < 7) {
    chosen.erase(std::next(chosen.begin(), static_cast<long>(chance() % chosen.size())));
  } else {
    chosen = awkward[chance() % awkward.size()];
  }
  return root.dump();
}

}  // namespace fuzz
