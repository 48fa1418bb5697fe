// Fourier transforms over the last one, two or three axes.

#include <tenrill/ops/operators.h>

#include <string>

#include "autodiff/rules/rules.h"
#include "ops/elementwise.h"

namespace tenrill::rules {
namespace {

std::int64_t axis_count(Recorded op) {
  if (op.type().ends_with("3D")) return 3;
  return op.type().ends_with("2D") ? 2 : 1;
}

// The op of that name over as many axes.
std::string counterpart(Recorded op, const std::string& name) {
  return axis_count(op) == 1 ? name : name + std::to_string(axis_count(op)) + 'D';
}

// The number of samples in each transform of `signal`, but at least 1.
Tensor sample_count(Recorded op, const Tensor& signal, DType dtype) {
  Dim count = 1;
  for (std::int64_t axis = -axis_count(op); axis < 0; ++axis) count = count * dim(signal, axis);
  count = larger(count, 1);
  return count.known() ? scalar(count.value(), dtype) : convert(count.tensor(), dtype);
}

// The real transforms ignore what is beyond their lengths.
Tensor fitted_to_input(Recorded op, Tensor grad) {
  for (std::int64_t axis = -axis_count(op); axis < 0; ++axis)
    grad = fit_along(grad, axis, dim(op.input(), axis));
  return grad;
}

// The kernels divide by the count on the way back, which the adjoint of a transform does not.
Tensor adjoint_transform(Recorded op, const Tensor& spectrum) {
  return run(counterpart(op, "IFFT"), {spectrum}) * sample_count(op, spectrum, spectrum.dtype());
}

Tensor inverse_rule(Recorded op) {
  const Tensor grad = op.grad();
  return run(counterpart(op, "FFT"), {grad}) / sample_count(op, grad, grad.dtype());
}

Dim last_length(Recorded op) {
  if (const std::optional<Ints> lengths = known_ints(op.input(1))) return lengths->back();
  return Dim(convert(gather_along(op.input(1), index_scalar(axis_count(op) - 1), 0), DType::int64));
}

// It is the complex transform, less the upper half of the last axis.
Tensor real_rule(Recorded op) {
  const Tensor signal = adjoint_transform(op, fit_along(op.grad(), -1, last_length(op)));
  return fitted_to_input(op, convert(signal, op.input().dtype()));
}

// Each frequency also stands for its mirror image, but for those that are their own.
Tensor real_inverse_rule(Recorded op) {
  const Tensor grad = op.grad();
  const Tensor spectrum =
      run(counterpart(op, "RFFT"), {grad, op.input(1)}, {{"Tcomplex", op.input().dtype()}});
  const Tensor doubled = positions(0, dim(spectrum, -1)) * 2;
  const Tensor is_own_mirror = run("LogicalOr", {doubled == 0, doubled == dim(grad, -1).tensor()});
  const Tensor weights =
      choose(is_own_mirror, scalar(1, grad.dtype()), 2) / sample_count(op, grad, grad.dtype());
  return fitted_to_input(op, spectrum * convert(weights, spectrum.dtype()));
}

constexpr Rule fft_table[] = {
    {"FFT FFT2D FFT3D", [](Recorded op) { return adjoint_transform(op, op.grad()); }},
    {"IFFT IFFT2D IFFT3D", inverse_rule},
    {"RFFT RFFT2D RFFT3D", real_rule},
    {"IRFFT IRFFT2D IRFFT3D", real_inverse_rule},
};

}  // namespace

std::span<const Rule> fft_rules() { return fft_table; }

}  // namespace tenrill::rules
