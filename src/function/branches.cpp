#include "function/branches.h"

#include <algorithm>

#include "function/call.h"

namespace tenrill {

Branches::Branch& Branches::add(const std::function<std::vector<Tensor>()>& work) {
  Branch& branch = *branches_.emplace_back(std::make_unique<Branch>());
  branch.results = branch.body.trace(work);
  return branch;
}

std::vector<Tensor> Branches::run(const Tensor& selector, std::span<const Shape> known) {
  std::vector<FunctionBody*> bodies;
  std::vector<Shape> shapes = shapes_of(branches_[0]->results);
  for (const auto& branch : branches_) {
    bodies.push_back(&branch->body);
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      branch->results[i] = branch->body.inside(branch->results[i]);
      shapes[i] = common_shape(shapes[i], branch->results[i].shape());
    }
  }
  std::ranges::copy_backward(known, shapes.end());
  const std::vector<Tensor> captures = all_captures(bodies);
  std::vector<Function> functions;
  bool is_pure = true;
  for (const auto& branch : branches_) {
    functions.push_back(branch->body.finish("branch", {}, branch->results, captures));
    is_pure = is_pure && state_of(functions.back()).effect() == Effect::none;
  }
  Attributes attributes{{"Tout", output_dtypes(functions[0])}, {"output_shapes", shapes}};
  if (selector.dtype() != DType::boolean) {
    attributes.emplace("branches", functions);
    return dispatch(is_pure ? "StatelessCase" : "Case", {selector, captures}, attributes);
  }
  attributes.emplace("then_branch", functions[0]);
  attributes.emplace("else_branch", functions[1]);
  return dispatch(is_pure ? "StatelessIf" : "If", {selector, captures}, attributes);
}

}  // namespace tenrill
