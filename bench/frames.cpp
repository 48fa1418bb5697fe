// Whether the size of a tensor matters to passing it in and reading it out.

#include <tenrill/tenrill.h>

#include "benchmarks.h"
#include "measure.h"

namespace tr = tenrill;

namespace bench {
namespace {

void compare_sizes(std::string_view name, const std::function<Work(const tr::Shape&)>& work_for) {
  Comparison comparison;
  comparison.add_rounds(work_for({1080, 1920, 3}), work_for({1, 1, 1}), 200);
  comparison.report(name);
}

void read_last(const tr::Tensor& frame) {
  require(frame.view<float>().span().back() == 1, "the frame that was passed in");
}

}  // namespace

void frames() {
  // Optimised, the model would have no op left for the frame to pass through.
  const tr::Model model = tr::Model::from_bytes(pass_through, {.optimize = false});
  const auto ones = [](const tr::Shape& shape) {
    return std::make_shared<tr::AlignedVector<float>>(shape.num_elements(), 1.F);
  };
  heading("A float frame, in and out", "1080p", "one element");
  compare_sizes("borrow, view", [&](const tr::Shape& shape) {
    return [shape, pixels = ones(shape)] {
      read_last(tr::Tensor::borrow(std::span(*pixels), shape, pixels));
    };
  });
  compare_sizes("borrow, model call, view", [&](const tr::Shape& shape) {
    return [&, shape, pixels = ones(shape)] {
      read_last(model(tr::Tensor::borrow(std::span(*pixels), shape, pixels)).only());
    };
  });
  compare_sizes("thaw, freeze, model call, view", [&](const tr::Shape& shape) {
    return [&, frame = std::make_shared<tr::Tensor>(tr::Tensor::copy(*ones(shape), shape))] {
      *frame = std::move(*frame).thaw<float>().freeze();
      read_last(model(*frame).only());
    };
  });
  compare_sizes("for contrast: copy, call, view", [&](const tr::Shape& shape) {
    return [&, shape, pixels = ones(shape)] {
      static_cast<void>(model(tr::Tensor::copy(*pixels, shape)));
    };
  });
}

}  // namespace bench
