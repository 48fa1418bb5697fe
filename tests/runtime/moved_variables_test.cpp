// A program that names one of libstdc++'s variables gets it moved into itself. std::regex names the
// id of a locale's facet, which TensorFlow needs to read the defaults of its ops.

#include <tenrill/core/dispatch.h>

#include <regex>

#include "support/support.h"

namespace {

TEST(Runtime, SharesTheLocaleWithAProgramThatUsesRegex) {
  EXPECT_TRUE(std::regex_match("Relu", std::regex("R.*")));
  EXPECT_TRUE(tr::has_op("LeakyRelu"));
}

}  // namespace
