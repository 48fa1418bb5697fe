#include <tenrill/nn/logs.h>

#include "base/fail.h"

namespace tenrill::nn {

double Logs::at(std::string_view name) const {
  const auto found = find(name);
  if (found != end()) return found->second;
  fail(ErrorCode::not_found, "the logs have no \"{}\". They have: {}.", name, quoted_list(*this));
}

std::vector<double> History::at(std::string_view name) const {
  std::vector<double> values;
  Logs all;
  for (const Logs& epoch : logs) {
    if (epoch.contains(name)) values.push_back(epoch.at(name));
    all.insert(epoch.begin(), epoch.end());
  }
  return values.empty() ? std::vector{all.at(name)} : values;
}

}  // namespace tenrill::nn
