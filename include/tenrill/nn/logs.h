#pragma once

#include <tenrill/base/export.h>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tenrill::nn {

/// Losses and metrics by name. One with several values has the names "name_0", "name_1"...
class TENRILL_API Logs : public std::map<std::string, double, std::less<>> {
 public:
  using map::map;

  /// The value of that name. Throws an Error that lists the names if there is none.
  [[nodiscard]] double at(std::string_view name) const;
};

/// What `fit` logged.
struct TENRILL_API History {
  std::vector<std::int64_t> epochs;  ///< The number of each epoch that ran, counted from 0.
  std::vector<Logs> logs;            ///< Its logs.

  /// The values of one name, from the epochs that have it. Throws if none has.
  [[nodiscard]] std::vector<double> at(std::string_view name) const;
};

}  // namespace tenrill::nn
