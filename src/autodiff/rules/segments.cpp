#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> segments_rules() { return {}; }

}  // namespace tenrill::rules
