#include "distribute/agreement.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tenrill/ops/arithmetic.h>
#include <tenrill/ops/math.h>
#include <tenrill/ops/reduce.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/thread_state.h"
#include "io/crc32c.h"
#include "ops/stream.h"

namespace tenrill::distribute {
namespace {

using Packed = std::vector<std::uint8_t>;

// In pieces, since each is copied a few times on its way.
Packed bytes_from(const Group& workers, int root, Packed bytes) {
  constexpr std::size_t piece = std::size_t{16} << 20;
  bytes.resize(
      workers.broadcast(ops::scalar(bytes.size(), DType::uint64), root).item<std::uint64_t>());
  for (std::size_t first = 0; first < bytes.size(); first += piece) {
    const std::span<std::uint8_t> part(&bytes[first], std::min(piece, bytes.size() - first));
    const Tensor own = Tensor::copy(DType::uint8, std::as_bytes(part), {part.size()});
    std::ranges::copy(workers.broadcast(own, root).view<std::uint8_t>(), part.begin());
  }
  return bytes;
}

nlohmann::json json_from(const Group& workers, int root, const nlohmann::json& own) {
  return nlohmann::json::from_cbor(bytes_from(workers, root, nlohmann::json::to_cbor(own)));
}

nlohmann::json encoded(const Tensor& x) {
  const ops::Ints sizes(x.shape().begin(), x.shape().end());
  if (x.dtype() == DType::string) return {x.dtype(), sizes, x.to_vector<std::string>()};
  const View<const std::byte> bytes = x.bytes();
  const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return {x.dtype(), sizes, nlohmann::json::binary(Packed(first, first + bytes.size()))};
}

Tensor decoded(const nlohmann::json& x) {
  const auto dtype = x[0].get<DType>();
  const Shape shape = x[1].get<ops::Ints>();
  if (dtype == DType::string) return Tensor::copy(x[2].get<std::vector<std::string>>(), shape);
  return Tensor::copy(dtype, std::as_bytes(std::span<const std::uint8_t>(x[2].get_binary())),
                      shape);
}

bool is_close(double a, double b) {
  constexpr double tolerance = 1e-4;
  return a == b || (std::isnan(a) && std::isnan(b)) ||
         std::abs(a - b) <= tolerance * (std::abs(b) + tolerance);
}

}  // namespace

std::vector<double> gather_numbers(const StrategyState& strategy, const std::vector<double>& own) {
  if (strategy.worker_count() == 1) return own;
  const HostScope host;
  return strategy.group().stack(Tensor::copy(own, {own.size()})).to_vector<double>();
}

std::vector<double> sum_numbers(const StrategyState& strategy, const std::vector<double>& own) {
  if (strategy.worker_count() == 1 || own.empty()) return own;
  const HostScope host;
  return strategy.group().reduce(Tensor::copy(own, {own.size()})).to_vector<double>();
}

bool is_true_for_any(const StrategyState& strategy, bool own) {
  return sum_numbers(strategy, {own ? 1.0 : 0.0}).front() > 0;
}

void require_same(const StrategyState& strategy, std::string_view what,
                  const std::vector<std::string>& lines) {
  if (strategy.worker_count() == 1) return;
  const HostScope host;
  // The lines themselves travel only if they differ.
  const std::uint32_t own = io::masked_crc32c(fmt::to_string(fmt::join(lines, "\n")));
  const std::vector<double> checksums = gather_numbers(strategy, {static_cast<double>(own)});
  const auto last_alike = std::ranges::adjacent_find(checksums, std::not_equal_to());
  if (last_alike == checksums.end()) return;
  const auto odd = static_cast<int>(last_alike - checksums.begin()) + 1;
  const auto chiefs = json_from(strategy.group(), 0, lines).get<std::vector<std::string>>();
  const auto theirs = json_from(strategy.group(), odd, lines).get<std::vector<std::string>>();
  const auto [chief_line, their_line] = std::ranges::mismatch(chiefs, theirs);
  fail(ErrorCode::failed_precondition, "the workers' {} differ: {} has {}, where {} has {}", what,
       strategy.title_of(static_cast<std::size_t>(odd)),
       their_line == theirs.end() ? "nothing" : *their_line, strategy.title_of(0),
       chief_line == chiefs.end() ? "nothing" : *chief_line);
}

void require_close(const StrategyState& strategy, std::string_view what,
                   const std::vector<double>& numbers, std::string_view advice) {
  const std::vector<double> all = gather_numbers(strategy, numbers);
  for (std::size_t i = numbers.size(); i < all.size(); ++i) {
    if (is_close(all[i], all[i % numbers.size()])) continue;
    fail(ErrorCode::failed_precondition,
         "the workers' {} differ: those of {} are not those of {}. {}", what,
         strategy.title_of(i / numbers.size()), strategy.title_of(0), advice);
  }
}

std::vector<std::string> lines_of(const std::vector<Variable>& variables) {
  std::vector<std::string> lines;
  lines.reserve(variables.size());
  for (const Variable& variable : variables) {
    lines.push_back(fmt::format("{} as {}variable {}", describe(variable.dtype(), variable.shape()),
                                variable.trainable() ? "trainable " : "", lines.size()));
  }
  return lines;
}

void require_in_step(const StrategyState& strategy, const std::vector<Variable>& variables) {
  if (strategy.worker_count() == 1) return;
  require_same(strategy, "models", lines_of(variables));
  const HostScope host;
  std::vector<double> sizes;
  for (const Variable& variable : variables) {
    if (!ops::is_floating(variable.dtype())) continue;
    sizes.push_back(ops::convert(sum(abs(variable.read())), DType::float64).item<double>());
  }
  require_close(strategy, "weights", sizes,
                "Train and change them alike on every worker, or call the strategy's synchronize.");
}

TensorMap from_chief(const StrategyState& strategy, const TensorMap& own) {
  if (strategy.worker_count() == 1) return own;
  const HostScope host;
  nlohmann::json sent = nlohmann::json::object();
  if (strategy.worker_index() == 0) {
    for (const auto& [name, tensor] : own) sent[name] = encoded(tensor);
  }
  sent = json_from(strategy.group(), 0, sent);
  TensorMap all;
  for (const auto& [name, tensor] : sent.items()) all.emplace(name, decoded(tensor));
  return all;
}

void share_random_stream(const StrategyState& strategy) {
  if (strategy.worker_count() == 1) return;
  const HostScope host;
  const Tensor own = ops::run("ReadVariableOp", {ops::shared_stream()}, {{"dtype", DType::int64}});
  dispatch("AssignVariableOp", {ops::shared_stream(), strategy.group().broadcast(own)});
}

}  // namespace tenrill::distribute
