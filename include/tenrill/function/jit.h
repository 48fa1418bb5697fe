#pragma once

#include <tenrill/base/export.h>
#include <tenrill/function/tree.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <tuple>
#include <typeinfo>
#include <utility>
#include <vector>

namespace tenrill {

/// A dtype and what is known of a shape.
struct TensorSpec {
  DType dtype = DType::float32;         ///< The type of the elements.
  Shape shape = Shape::unknown_rank();  ///< Sizes, and even the rank, can be unknown.
};

/// Options of `jit`.
struct JitOptions {
  /// What each tensor among the arguments must fit, in order. One trace then serves every size
  /// that is left unknown. Empty traces again for each new dtype and shape.
  std::vector<TensorSpec> input_signature = {};
  /// Compile with XLA, once for each set of shapes.
  bool xla = false;
  /// How many traces to keep. Past that, the one that has gone unused for longest is dropped.
  std::size_t max_traces = 64;
};

namespace detail {

class TENRILL_API Traces {
 public:
  struct Result {
    std::vector<Tensor> tensors;
    std::shared_ptr<const void> tree;  // of the function's result type, with no tensors in it
  };

  explicit Traces(JitOptions options);
  Traces(const Traces&) = delete;
  Traces& operator=(const Traces&) = delete;
  ~Traces();

  Result call(Leaves arguments, const std::function<Result(const std::vector<Tensor>&)>& body);
  [[nodiscard]] std::size_t count() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace detail

/// What `jit` returns. Copies share their traces, and any number of threads can call it at once.
template <class F>
class Jitted {
 public:
  /// Nothing is traced until the first call.
  Jitted(F function, JitOptions options)
      : shared_(std::make_shared<Shared>(std::move(function), std::move(options))) {}

  /// Runs the trace that fits the arguments, after making it if there is none. Arguments are
  /// tensors; numbers, enums, strings, shapes and Variables, each value of which gets its own
  /// trace; and vectors, arrays, pairs, tuples, optionals and maps of those.
  template <class... Args>
  auto operator()(const Args&... arguments) const {
    using Arguments = std::tuple<std::decay_t<const Args>...>;
    using Tree = decltype(detail::call_for_tree(shared_->function, arguments...));
    detail::Leaves leaves = detail::leaves_of<true>(std::tie(arguments...));
    leaves.note(typeid(Arguments).name());
    const auto body = [&](const std::vector<Tensor>& inputs) {
      const Tree tree = std::apply(
          [&](const auto&... each) { return detail::call_for_tree(shared_->function, each...); },
          detail::rebuilt(Arguments(arguments...), inputs));
      return detail::Traces::Result{detail::leaves_of(tree).tensors,
                                    std::make_shared<const Tree>(detail::rebuilt(tree, {}))};
    };
    const detail::Traces::Result result = shared_->traces.call(std::move(leaves), std::cref(body));
    return detail::as_result(
        detail::rebuilt(*static_cast<const Tree*>(result.tree.get()), result.tensors));
  }

  /// How often the C++ function has been traced.
  [[nodiscard]] std::size_t trace_count() const { return shared_->traces.count(); }

 private:
  struct Shared {
    Shared(F given, JitOptions options) : function(std::move(given)), traces(std::move(options)) {}

    F function;
    detail::Traces traces;
  };

  std::shared_ptr<Shared> shared_;
};

/// Python's `tf.function`. The C++ function runs once for each signature, on symbolic tensors, and
/// calls then run the ops that it used, optimised as a whole. It returns nothing, a tensor, or a
/// vector, array, pair, tuple, optional or map of them. The variables that it uses are read and
/// written at each call, in program order; any other value that it captures stays as it was.
template <class F>
Jitted<F> jit(F function, JitOptions options = {}) {
  return {std::move(function), std::move(options)};
}

}  // namespace tenrill
