#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> image_rules() { return {}; }

}  // namespace tenrill::rules
