#pragma once

#include <optional>
#include <string>

#include "ops/case_file.h"

namespace cases {

/// What came of differentiating a case.
struct SlopeCheck {
  bool was_measured = false;  ///< Whether it is smooth, and in float64, and so was compared.
  std::string problem;        ///< Empty if there is none.
};

/// Takes the gradient of a case's results by its inputs, and compares it with finite differences.
SlopeCheck check_slope(const Entry& entry, const Case& given);

}  // namespace cases
