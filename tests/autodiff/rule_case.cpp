#include "autodiff/rule_case.h"

#include <tenrill/tenrill.h>

#include <algorithm>
#include <sstream>

#include "support/support.h"

namespace cases {
namespace {

using tr::DType;
using tr::Tensor;

bool is_double(DType dtype) { return dtype == DType::float64 || dtype == DType::complex128; }

bool is_complex(DType dtype) { return dtype == DType::complex64 || dtype == DType::complex128; }

bool has_gradient(const Tensor& x) {
  const DType dtype = x.dtype();
  return dtype == DType::float32 || dtype == DType::float64 || dtype == DType::float16 ||
         dtype == DType::bfloat16 || is_complex(dtype);
}

Tensors import_and_find(const tr::Graph& graph, const Call& call, const char* key) {
  if (graph.operations().empty()) graph.import(call.text("graph"));
  Tensors tensors;
  for (const std::string& name : words(call.text(key))) tensors.push_back(graph.tensor(name));
  return tensors;
}

Tensors joined(Tensors first, const Tensors& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The real inner product, by which a gradient gives the slope along a direction.
double inner(const Tensors& a, const Tensors& b) {
  double total = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (!a[i].defined()) continue;
    const Tensor product =
        tr::conj(tr::cast(a[i], DType::complex128)) * tr::cast(b[i], DType::complex128);
    total += tr::sum(product).item<std::complex<double>>().real();
  }
  return total;
}

Tensor direction(const Tensor& like, std::int64_t seed) {
  const auto part = [&](std::int64_t which) {
    return tr::random::uniform(like.shape(), {-1, 1, DType::float64, {seed, which}});
  };
  return tr::cast(is_complex(like.dtype()) ? tr::dispatch("Complex", {part(0), part(1)},
                                                          {{"Tout", DType::complex128}})[0]
                                           : part(0),
                  like.dtype());
}

}  // namespace

std::vector<std::string> words(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::set<std::string> python_ops(const std::string& list) {
  const auto names =
      words(support::read_file(support::reference_path("gradients/" + list + ".txt")));
  return {names.begin(), names.end()};
}

RuleCase::RuleCase(const Case& given)
    : call_(given.call),
      values_(call_.inputs),
      variables_(call_.integers("variables")),
      inputs_(import_and_find(graph_, call_, "inputs")),
      outputs_(import_and_find(graph_, call_, "outputs")),
      function_(tr::Function::from_graph("under_test", inputs_, outputs_)),
      tolerance_(given.tolerance) {
  auto next = given.expected.begin();
  const auto take = [&](std::size_t count) {
    const auto from = std::exchange(next, next + static_cast<std::ptrdiff_t>(count));
    return Tensors(from, next);
  };
  seeds_ = take(outputs_.size());
  weights_ = take(sources_among(values_).size());
  if (python_orders() > 0) python_.first = take(weights_.size());
  if (python_orders() > 1) python_.second = take(weights_.size() + seeds_.size());
  for (const std::int64_t i : call_.integers("unconnected"))
    python_.first.at(static_cast<size_t>(i)) = {};
  double usual = 1e-9;
  for (const Tensor& each : joined(seeds_, weights_)) {
    is_double_ = is_double_ && is_double(each.dtype());
    if (!is_double(each.dtype()))
      usual = std::max(usual, tr::size_of(each.dtype()) == 2 ? 3e-2 : 1e-4);
  }
  if (tolerance_ < 0) tolerance_ = usual;
}

Tensors RuleCase::sources_among(const Tensors& all) const {
  Tensors sources;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (has_gradient(values_[i])) sources.push_back(all[i]);
  }
  return sources;
}

Tensors RuleCase::arguments(Tensors values) const {
  for (const std::int64_t i : variables_) {
    Tensor& value = values[static_cast<std::size_t>(i)];
    value = tr::Variable(value).handle();
  }
  return values;
}

Derivatives RuleCase::from_arguments(const Tensors& given, const Tensors& seeds,
                                     bool second) const {
  const Tensors sources = sources_among(given);
  tr::GradientTape outer({.watch_variables = false});
  if (second) {
    for (const Tensor& each : joined(sources, seeds)) outer.watch(each);
  }
  tr::GradientTape tape;
  for (const Tensor& each : sources) tape.watch(each);
  Derivatives found{tape.gradient(function_(given), sources, {seeds}), {}};
  if (!second) return found;
  Tensors targets;
  Tensors weights;
  for (std::size_t i = 0; i < found.first.size(); ++i) {
    if (!found.first[i].defined()) continue;
    targets.push_back(found.first[i]);
    weights.push_back(weights_[i]);
  }
  found.second = outer.gradient(targets, joined(sources, seeds), {weights, tr::Unconnected::zero});
  return found;
}

Derivatives RuleCase::by_tape(const Tensors& values, bool second) const {
  return from_arguments(arguments(values), seeds_, second);
}

Derivatives RuleCase::jitted(bool second, bool knows_sizes) const {
  const Tensors given = arguments(values_);
  tr::JitOptions options;
  for (const Tensor& each : knows_sizes ? Tensors() : joined(given, seeds_)) {
    options.input_signature.push_back({each.dtype(), std::vector(each.rank(), tr::Shape::unknown)});
  }
  const auto both = [&](Tensors traced, const Tensors& seeds) {
    for (const std::int64_t i : variables_)
      traced[static_cast<size_t>(i)] = given[static_cast<size_t>(i)];
    const Derivatives found = from_arguments(traced, seeds, second);
    return std::pair(found.first, found.second);
  };
  auto [first, next] = tr::jit(both, options)(given, seeds_);
  return {first, next};
}

std::optional<Derivatives> RuleCase::in_graph() const {
  if (!variables_.empty()) return std::nullopt;
  Tensors found = tr::gradients(outputs_, sources_among(inputs_), {seeds_});
  std::vector<tr::Feed> feeds;
  feeds.reserve(inputs_.size());
  for (std::size_t i = 0; i < inputs_.size(); ++i) feeds.push_back({inputs_[i], values_[i]});
  std::vector<tr::Endpoint> fetches;
  std::ranges::copy_if(found, std::back_inserter(fetches), &Tensor::defined);
  if (fetches.empty()) return Derivatives{found, {}};
  const Tensors fetched = tr::Session(graph_).run(feeds, fetches);
  for (auto next = fetched.begin(); Tensor & each : found) {
    if (each.defined()) each = *next++;
  }
  return Derivatives{found, {}};
}

// Eagerly, only the branch that ran counts. A trace has to give zeros for what the other one uses.
void RuleCase::expect_close(const Tensors& ours, const Tensors& expected, const char* what) const {
  const auto as_reals = [](const Tensor& x) {
    return is_complex(x.dtype()) ? tr::stack({tr::real(x), tr::imag(x)})
                                 : tr::cast(x, DType::float64);
  };
  const bool can_branch = !graph_.functions().empty();
  for (std::size_t i = 0; i < std::min(ours.size(), expected.size()); ++i) {
    SCOPED_TRACE(std::string(what) + " derivative, source " + std::to_string(i));
    if (ours[i].defined() != expected[i].defined()) {
      const Tensor& one = ours[i].defined() ? ours[i] : expected[i];
      EXPECT_TRUE(can_branch && tr::all(one == 0).item<bool>()) << "only one of them is connected";
    } else if (ours[i].defined()) {
      ASSERT_EQ(ours[i].dtype(), expected[i].dtype());
      EXPECT_TRUE(support::same(as_reals(ours[i]), as_reals(expected[i]), tolerance_));
    }
  }
}

void RuleCase::expect_same(const Derivatives& ours, const Derivatives& expected) const {
  expect_close(ours.first, expected.first, "first");
  expect_close(ours.second, expected.second, "second");
}

void RuleCase::expect_pythons(const Derivatives& ours) const { expect_same(ours, python_); }

void RuleCase::expect_slopes(const Derivatives& ours) const {
  if (!call_.flag("differences")) return;
  // A kernel that has only float32 needs a long step, which leaves the slope less exact.
  const double step = is_double_ ? 1e-6 : 2e-3;
  const double tolerance = std::max(tolerance_, is_double_ ? 1e-6 : 5e-3);
  std::size_t source = 0;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (!has_gradient(values_[i])) continue;
    for (std::int64_t seed = 0; seed < 2; ++seed) {
      const Tensor along = direction(values_[i], seed);
      const auto expect_slope = [&](const Tensor& gradient, const auto& height, const char* what) {
        Tensors above = values_;
        Tensors below = values_;
        above[i] = values_[i] + along * step;
        below[i] = values_[i] - along * step;
        const double slope = (height(above) - height(below)) / (2 * step);
        EXPECT_NEAR(inner({gradient}, {along}), slope, tolerance * (1 + std::abs(slope)))
            << what << " derivative, source " << source;
      };
      expect_slope(
          ours.first[source],
          [&](const Tensors& at) { return inner(function_(arguments(at)), seeds_); }, "first");
      if (ours.second.empty()) continue;
      expect_slope(
          ours.second[source],
          [&](const Tensors& at) { return inner(by_tape(at, false).first, weights_); }, "second");
    }
    ++source;
  }
  // The gradient is linear in the seeds, so any step along them gives its exact slope.
  for (std::size_t i = 0; i < seeds_.size() && !ours.second.empty(); ++i) {
    Tensors moved = seeds_;
    const Tensor along = direction(seeds_[i], 2);
    moved[i] = seeds_[i] + along;
    const double slope = inner(from_arguments(arguments(values_), moved, false).first, weights_) -
                         inner(ours.first, weights_);
    EXPECT_NEAR(inner({ours.second[source + i]}, {along}), slope, tolerance * (1 + std::abs(slope)))
        << "second derivative, seed " << i;
  }
}

}  // namespace cases
