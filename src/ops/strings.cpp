#include <tenrill/base/limits.h>
#include <tenrill/core/literal.h>
#include <tenrill/ops/operators.h>
#include <tenrill/ops/reduce.h>
#include <tenrill/ops/reshape.h>
#include <tenrill/ops/strings.h>

#include <algorithm>

#include "ops/along.h"
#include "ops/layout.h"

namespace tenrill::strings {

using namespace ops;

namespace {

constexpr std::int64_t whole_string = std::int64_t{1} << 62;

template <class Work>
auto of_text(const char* name, const Tensor& x, Work work) {
  return with_context(name, [&] {
    require(x.dtype() == DType::string, x, "strings");
    return work();
  });
}

Tensor text_op(const char* name, const char* op, const Tensor& x, const Attributes& settings = {}) {
  return of_text(name, x, [&] { return run(op, {x}, settings); });
}

Attributes unit(const TextOptions& options) {
  return {{"unit", options.utf8 ? "UTF8_CHAR" : "BYTE"}};
}

Attributes encoding(const TextOptions& options) {
  return {{"encoding", options.utf8 ? "utf-8" : ""}};
}

Tensor replaced(const Tensor& x, std::string_view pattern, std::string_view rewrite, bool all) {
  return run("StaticRegexReplace", {x},
             {{"pattern", pattern}, {"rewrite", rewrite}, {"replace_global", all}});
}

Tensor checked_splits(const Ragged& rows) {
  const Tensor& splits = rows.row_splits;
  require(splits.dtype() == DType::int64 && rank_of(splits) == 1, splits, "int64 splits of rank 1");
  const Tensor total = dim(rows.values, 0).tensor();
  const Tensor ends =
      logical_and(any(cut(splits, 0, 0, 1) == 0), any(cut(splits, 0, -1, INT64_MAX) == total));
  const Tensor rising = all(cut(splits, 0, 0, -1) <= cut(splits, 0, 1, INT64_MAX));
  return checked(splits, logical_and(ends, rising),
                 "the splits must rise from 0 to the number of values");
}

}  // namespace

Tensor length(const Tensor& x, const TextOptions& options) {
  return text_op("strings::length", "StringLength", x, unit(options));
}

Tensor lower(const Tensor& x, const TextOptions& options) {
  return text_op("strings::lower", "StringLower", x, encoding(options));
}

Tensor upper(const Tensor& x, const TextOptions& options) {
  return text_op("strings::upper", "StringUpper", x, encoding(options));
}

Tensor strip(const Tensor& x) { return text_op("strings::strip", "StringStrip", x); }

Tensor substr(const Tensor& x, std::int64_t position, std::int64_t count,
              const TextOptions& options) {
  return of_text("strings::substr", x, [&] {
    const std::int64_t most = count < 0 ? whole_string : count;
    return run("Substr", {x, index_scalar(position), index_scalar(most)}, unit(options));
  });
}

Tensor join(const std::vector<Tensor>& parts, const JoinOptions& options) {
  return with_context("strings::join", [&] {
    if (parts.empty()) fail("got no tensors; expected 1 or more");
    return run("StringJoin", {parts}, {{"separator", options.separator}});
  });
}

Tensor reduce_join(const Tensor& x, const ReduceJoinOptions& options) {
  return of_text("strings::reduce_join", x, [&] {
    Ints axes = resolve(options.axis, rank_of(x));
    if (options.axis.is_all()) std::ranges::reverse(axes);  // the first one listed varies fastest
    if (axes.empty()) return x;
    return run("ReduceJoin", {x, int32_vector(axes)},
               {{"keep_dims", bool{options.keepdims}}, {"separator", options.separator}});
  });
}

Ragged split(const Tensor& x, const SplitOptions& options) {
  return of_text("strings::split", x, [&] {
    const Tensor flat = flatten(x);
    const auto parts = dispatch("StringSplitV2", {flat, tensor(options.separator)},
                                {{"maxsplit", options.maxsplit}});
    const Tensor next_row = with_number("AddV2", flatten(slice_along(parts[0], 1, 0, 1)), 1);
    const Tensor lengths = run(
        "UnsortedSegmentSum", {run("OnesLike", {next_row}), next_row, (dim(flat, 0) + 1).tensor()});
    return Ragged{parts[1], run("Cumsum", {lengths, int32_scalar(0)})};
  });
}

Tensor to_dense(const Ragged& rows) {
  return with_context("strings::to_dense", [&] {
    const Tensor& values = rows.values;
    require(rank_of(values) == 1, values, "values of rank 1");
    const Tensor splits = checked_splits(rows);
    const Dim count = dim(splits, 0) - 1;
    const Tensor starts = with_axis(slice_along(splits, 0, 0, count), 1);
    const Tensor ends = with_axis(slice_along(splits, 0, 1, count), 1);
    const Dim longest(run("Max", {run("Sub", {ends, starts}), int32_vector(Ints{0, 1})}));
    const Tensor places = run("AddV2", {starts, positions(0, larger(longest, 0))});
    const Tensor chosen =
        run("SelectV2", {run("Less", {places, ends}), places, dim(values, 0).tensor()});
    return gather_along(pad_along(values, 0, 0, 1), chosen, 0);
  });
}

Tensor regex_full_match(const Tensor& x, std::string_view pattern) {
  return text_op("strings::regex_full_match", "StaticRegexFullMatch", x, {{"pattern", pattern}});
}

Tensor regex_replace(const Tensor& x, std::string_view pattern, std::string_view rewrite,
                     const ReplaceOptions& options) {
  return of_text("strings::regex_replace", x, [&] {
    Tensor result = replaced(x, pattern, rewrite, options.replace_global);
    if (rewrite.find('\\') == std::string_view::npos) return result;
    // RE2 takes a rewrite that it cannot follow for no match. So try it where one is certain.
    const Tensor trial =
        replaced(tensor(""), fmt::format("|{}", pattern), fmt::format("x{}", rewrite), false);
    const Tensor start =
        checked(index_scalar(0), trial != "",
                "in the rewrite, a backslash must be followed by another or by a group's number");
    return run("Substr", {result, start, index_scalar(whole_string)});
  });
}

Tensor to_number(const Tensor& x, DType dtype) {
  return text_op("strings::to_number", "StringToNumber", x, {{"out_type", dtype}});
}

Tensor as_string(const Tensor& x, const FormatOptions& options) {
  return with_context("strings::as_string", [&] {
    // The kernel takes other fills for printf's flags, and a negative number for none.
    if (options.fill != ' ' && options.fill != '0') {
      fail("got the fill '{}'; expected a space or '0'", options.fill);
    }
    for (const std::int64_t digits : {options.precision.value_or(0), options.width.value_or(0)}) {
      if (digits < 0 || digits > limits::max_number_width)
        fail("the precision and the width must be 0 or more, up to {}", limits::max_number_width);
    }
    require(!options.width || x.dtype() != DType::boolean, x, "numbers, to pad to a width");
    return run("AsString", {x},
               {{"precision", options.precision.value_or(-1)},
                {"scientific", options.scientific},
                {"shortest", options.shortest},
                {"width", options.width.value_or(-1)},
                {"fill", options.fill == ' ' ? std::string() : std::string(1, options.fill)}});
  });
}

Tensor to_hash_bucket_fast(const Tensor& x, std::int64_t num_buckets) {
  return text_op("strings::to_hash_bucket_fast", "StringToHashBucketFast", x,
                 {{"num_buckets", num_buckets}});
}

Tensor to_hash_bucket_strong(const Tensor& x, std::int64_t num_buckets, std::int64_t key0,
                             std::int64_t key1) {
  return text_op("strings::to_hash_bucket_strong", "StringToHashBucketStrong", x,
                 {{"num_buckets", num_buckets}, {"key", Ints{key0, key1}}});
}

Tensor encode_base64(const Tensor& x, const Base64Options& options) {
  return text_op("strings::encode_base64", "EncodeBase64", x, {{"pad", options.pad}});
}

Tensor decode_base64(const Tensor& x) {
  return text_op("strings::decode_base64", "DecodeBase64", x);
}

Ragged unicode_decode(const Tensor& x, const UnicodeOptions& options) {
  return of_text("strings::unicode_decode", x, [&] {
    const auto outputs = dispatch("UnicodeDecode", {flatten(x)},
                                  {{"input_encoding", "UTF-8"}, {"errors", options.errors}});
    return Ragged{outputs[1], outputs[0]};
  });
}

Tensor unicode_encode(const Ragged& code_points, const UnicodeOptions& options) {
  return with_context("strings::unicode_encode", [&] {
    return run("UnicodeEncode", {code_points.values, code_points.row_splits},
               {{"output_encoding", "UTF-8"}, {"errors", options.errors}});
  });
}

}  // namespace tenrill::strings
