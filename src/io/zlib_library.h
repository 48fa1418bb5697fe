#pragma once

#include <zlib.h>

namespace tenrill::io {

// clang-format off
#define TENRILL_FOR_EACH_ZLIB_FUNCTION(X) \
  X(deflate) X(deflateEnd) X(deflateInit2_) X(inflate) X(inflateEnd) X(inflateInit2_) X(inflateReset)
// clang-format on

/// The functions of zlib that tenrill calls.
struct Zlib {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TENRILL_DECLARE(name) decltype(&::name) name = nullptr;
  TENRILL_FOR_EACH_ZLIB_FUNCTION(TENRILL_DECLARE)  // NOLINT(readability-identifier-naming)
#undef TENRILL_DECLARE
};

/// zlib, opened at first use and after TensorFlow, for the same reason as libzip.
const Zlib& zlib();

}  // namespace tenrill::io
