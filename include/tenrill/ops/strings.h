#pragma once

/// @file
/// String tensors of any rank, as in `tf.strings`. Text is UTF-8, and patterns are RE2's.

#include <tenrill/base/dtype.h>
#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/ops/arguments.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenrill::strings {

/// Rows of different lengths: one for each element of an input, in row-major order.
struct Ragged {
  Tensor values;      ///< The rows, end to end.
  Tensor row_splits;  ///< int64: row `i` runs from `row_splits[i]` up to `row_splits[i + 1]`.
};

/// Options of the functions that work on bytes unless told otherwise.
struct TextOptions {
  bool utf8 = false;  ///< Work on Unicode characters. Otherwise only ASCII letters have a case.
};

/// Options of `join`.
struct JoinOptions {
  std::string separator = {};  ///< Goes between the parts.
};

/// Options of `reduce_join`.
struct ReduceJoinOptions {
  Axes axis = {};              ///< All by default.
  Flag keepdims = false;       ///< Keep the joined axes, with size 1.
  std::string separator = {};  ///< Goes between the parts.
};

/// Options of `split`.
struct SplitOptions {
  std::string separator = {};  ///< By default any run of white space, with no empty parts.
  std::int64_t maxsplit = -1;  ///< The most cuts in one string, if positive.
};

/// Options of `regex_replace`.
struct ReplaceOptions {
  bool replace_global = true;  ///< Replace every match, and not only the first.
};

/// Options of `as_string`.
struct FormatOptions {
  std::optional<std::int64_t> precision = {};  ///< Digits after the point; 6 by default.
  bool scientific = false;                     ///< As printf's `%e`.
  bool shortest = false;                       ///< As printf's `%g`.
  std::optional<std::int64_t> width = {};      ///< Pad on the left to this many bytes.
  char fill = ' ';                             ///< What to pad with: a space or '0'.
};

/// Options of `encode_base64`.
struct Base64Options {
  bool pad = false;  ///< End with `=` up to a multiple of four.
};

/// Options of `unicode_decode` and `unicode_encode`.
struct UnicodeOptions {
  /// What to do with invalid input: "replace" it with U+FFFD, "ignore" it, or be "strict" and fail.
  std::string errors = "replace";
};

/// The length of each string, as int32.
TENRILL_API Tensor length(const Tensor& x, const TextOptions& options = {});
/// Each string in lower case.
TENRILL_API Tensor lower(const Tensor& x, const TextOptions& options = {});
/// Each string in upper case.
TENRILL_API Tensor upper(const Tensor& x, const TextOptions& options = {});
/// Each string without white space at its ends.
TENRILL_API Tensor strip(const Tensor& x);

/// Up to `count` units of each string from `position`, which counts from the end if negative and
/// must be within every string. A negative `count` takes the rest.
TENRILL_API Tensor substr(const Tensor& x, std::int64_t position, std::int64_t count,
                          const TextOptions& options = {});

/// Joins tensors element by element. Each has the same shape, or is a scalar.
TENRILL_API Tensor join(const std::vector<Tensor>& parts, const JoinOptions& options = {});
/// Joins the strings along axes.
TENRILL_API Tensor reduce_join(const Tensor& x, const ReduceJoinOptions& options = {});
/// The parts of each string, as Python's `str.split` gives them.
TENRILL_API Ragged split(const Tensor& x, const SplitOptions& options = {});
/// The rows as a matrix, with the short ones padded with empty strings or zeros.
TENRILL_API Tensor to_dense(const Ragged& rows);

/// Whether each whole string matches a pattern.
TENRILL_API Tensor regex_full_match(const Tensor& x, std::string_view pattern);
/// Each string with the matches of a pattern rewritten. In `rewrite`, `\1` is the first group,
/// which must exist.
TENRILL_API Tensor regex_replace(const Tensor& x, std::string_view pattern,
                                 std::string_view rewrite, const ReplaceOptions& options = {});

/// The number that each string spells, as float32, float64, int32 or int64.
TENRILL_API Tensor to_number(const Tensor& x, DType dtype = DType::float32);
/// Each number or bool as text.
TENRILL_API Tensor as_string(const Tensor& x, const FormatOptions& options = {});

/// A hash of each string, as int64 below `num_buckets`. It never changes, and is not cryptographic.
TENRILL_API Tensor to_hash_bucket_fast(const Tensor& x, std::int64_t num_buckets);
/// As `to_hash_bucket_fast`, by SipHash with a secret key, for input that may be made to collide.
TENRILL_API Tensor to_hash_bucket_strong(const Tensor& x, std::int64_t num_buckets,
                                         std::int64_t key0, std::int64_t key1);

/// Each string in the base64 for URLs, which has `-` and `_` in place of `+` and `/`.
TENRILL_API Tensor encode_base64(const Tensor& x, const Base64Options& options = {});
/// The inverse of `encode_base64`.
TENRILL_API Tensor decode_base64(const Tensor& x);

/// The code points of each string, as int32.
TENRILL_API Ragged unicode_decode(const Tensor& x, const UnicodeOptions& options = {});
/// A string for each row of int32 code points.
TENRILL_API Tensor unicode_encode(const Ragged& code_points, const UnicodeOptions& options = {});

}  // namespace tenrill::strings
