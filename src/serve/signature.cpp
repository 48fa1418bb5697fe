#include <tenrill/serve/signature.h>

#include <algorithm>
#include <functional>

#include "base/fail.h"
#include "base/scratch.h"
#include "serve/bound_signature.h"
#include "serve/trial.h"

namespace tenrill {

Signature::Signature(std::shared_ptr<const detail::BoundSignature> bound)
    : bound_(std::move(bound)) {}

const std::string& Signature::name() const { return bound_->info().name; }

const std::vector<TensorInfo>& Signature::inputs() const { return bound_->info().inputs; }

const std::vector<TensorInfo>& Signature::outputs() const { return bound_->info().outputs; }

const TensorInfo& Signature::input(std::string_view name) const {
  return inputs()[in_signature(*this, [&] { return bound_->input_index(name); })];
}

bool Signature::copies_input(std::string_view name) const {
  return in_signature(*this, [&] { return bound_->copies_input(bound_->input_index(name)); });
}

TensorMap Signature::operator()(const TensorMap& inputs) const {
  return in_signature(*this, [&] { return bound_->call(inputs); });
}

void Signature::warmup() const {
  in_signature(*this, [&] { warm_up(*bound_, nullptr); });
}

void Signature::warmup(const TensorMap& inputs) const {
  in_signature(*this, [&] { warm_up(*bound_, &inputs); });
}

Profile Signature::profile(const TensorMap& inputs) const {
  return in_signature(*this, [&] { return tenrill::profile(*bound_, inputs); });
}

TensorMap Signature::call_with_only_input(const Tensor& input) const {
  const detail::NamedInput named(detail::only_input(*this).name, input);
  const Scratch<Tensor> results(outputs().size());
  detail::call_into(*this, {&named, 1}, results);
  return bound_->named(results);
}

const TensorInfo& detail::only_input(const Signature& signature) {
  return in_signature(signature, [&]() -> const TensorInfo& {
    const std::vector<TensorInfo>& all = signature.inputs();
    if (all.size() != 1 && std::ranges::count(all, false, &TensorInfo::optional) != 1) {
      fail("it was given one input with no name. It has: {}.",
           quoted_list(all, std::mem_fn(&TensorInfo::name)));
    }
    return *std::ranges::min_element(all, {}, &TensorInfo::optional);
  });
}

void detail::call_into(const Signature& signature, std::span<const NamedInput> inputs,
                       std::span<Tensor> results) {
  in_signature(signature, [&] { SignatureAccess::bound(signature).call(inputs, results); });
}

}  // namespace tenrill
