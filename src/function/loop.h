#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "graph/body.h"

namespace tenrill {

/// The attribute of a While that gives the number of its input with the most rounds that it runs.
/// XLA has to know that of every list that grows in the loop.
inline constexpr std::string_view loop_bound = "_tenrill_bound";

/// A loop whose body has been traced, and can still be added to.
class Loop {
 public:
  using Tensors = std::vector<Tensor>;
  using Step = std::function<Tensors(const Tensors&)>;

  /// Traces `step` on a state with these shapes, which it is trusted to keep.
  Loop(Tensors initial, std::vector<Shape> shapes, const Step& step);
  /// Traces `step` with ever less known of the shapes, until it keeps them.
  Loop(const Tensors& initial, const Step& step);

  [[nodiscard]] FunctionBody& body() { return *body_; }
  /// The state as the body gets it, and as it leaves it.
  [[nodiscard]] const Tensors& before() const { return before_; }
  [[nodiscard]] const Tensors& after() const { return after_; }

  /// Has each round push a tensor onto a list, which `run` returns after the state.
  void collect(const Tensor& tensor) { collected_.push_back(tensor); }

  /// Runs it while `condition` of the state is true. `bound`, if it is defined, is an int32 scalar
  /// that the number of rounds stays within.
  Tensors run(const std::function<Tensor(const Tensors&)>& condition, const Tensor& bound = {});

 private:
  void trace(const Step& step);

  Tensors initial_;
  std::vector<Shape> shapes_;
  std::unique_ptr<FunctionBody> body_;
  Tensors before_;
  Tensors after_;
  Tensors collected_;
};

/// A shape as the list ops take it, with -1 for what is unknown.
Tensor element_shape(const Shape& shape);

/// A list with no elements, of at most `bound` if that is defined.
Tensor empty_list(DType dtype, const Shape& shape, const Tensor& bound = {});

/// Takes the last element off `list`, which becomes the rest.
Tensor pop(Tensor& list, DType dtype, const Shape& shape);

}  // namespace tenrill
