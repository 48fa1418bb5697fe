#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> fft_rules() { return {}; }

}  // namespace tenrill::rules
