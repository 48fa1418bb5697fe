#include "serve/batch.h"

#include <tenrill/core/buffer.h>

#include <algorithm>
#include <functional>

#include "base/fail.h"
#include "base/scratch.h"
#include "serve/agreement.h"

namespace tenrill {
namespace {

// Nothing in a signature says that its rows are independent, so the first batches are also run
// request by request. Kernels add in another order for another batch size.
constexpr int batches_to_check = 3;
constexpr double tolerance = 1e-3;

Shape with_rows(const Shape& shape, std::size_t rows) {
  const Scratch<std::int64_t> sizes(shape.rank());
  std::ranges::copy(shape, sizes.begin());
  sizes[0] = static_cast<std::int64_t>(rows);
  return Shape::from_dims(sizes);
}

Tensor joined(std::span<const Request> requests, std::size_t input, std::size_t rows) {
  const Tensor& first = requests[0].inputs[input];
  if (!first.defined()) return {};
  const Shape shape = with_rows(first.shape(), rows);
  if (first.dtype() == DType::string) {
    std::vector<std::string_view> texts;
    for (const Request& request : requests)
      std::ranges::copy(request.inputs[input].strings(), std::back_inserter(texts));
    return Tensor::copy(texts, shape);
  }
  ByteBuffer buffer(first.dtype(), shape);
  std::byte* next = buffer.span().data();
  for (const Request& request : requests)
    next = std::ranges::copy(request.inputs[input].bytes().span(), next).out;
  return std::move(buffer).freeze();
}

// Copies, so that one answer does not keep the whole batch's memory.
template <class T, class Make>
std::vector<Tensor> split(std::span<const T> elements, const Shape& shape,
                          std::span<const Request> requests, const Make& make) {
  const std::size_t row = elements.size() / static_cast<std::size_t>(shape[0]);
  std::vector<Tensor> parts;
  parts.reserve(requests.size());
  for (const Request& request : requests) {
    parts.push_back(make(elements.first(row * request.rows), with_rows(shape, request.rows)));
    elements = elements.subspan(row * request.rows);
  }
  return parts;
}

std::vector<Tensor> split(const Tensor& whole, std::span<const Request> requests) {
  if (whole.dtype() == DType::string) {
    const View<const std::string_view> texts = whole.strings();
    return split(texts.span(), whole.shape(), requests,
                 [](auto part, const Shape& shape) { return Tensor::copy(part, shape); });
  }
  return split(whole.bytes().span(), whole.shape(), requests, [&](auto part, const Shape& shape) {
    return Tensor::copy(whole.dtype(), part, shape);
  });
}

bool are_all_equal(std::span<const Request> requests) {
  const auto same = [](const Tensor& a, const Tensor& b) {
    if (!a.defined()) return true;
    if (a.dtype() == DType::string) return std::ranges::equal(a.strings(), b.strings());
    return std::ranges::equal(a.bytes().span(), b.bytes().span());
  };
  return std::ranges::all_of(requests, [&](const Request& request) {
    return std::ranges::equal(request.inputs, requests[0].inputs, same);
  });
}

std::size_t rows_of(std::span<const Tensor> inputs) {
  std::int64_t rows = 0;
  for (const Tensor& input : inputs) {
    if (!input.defined()) continue;
    if (input.rank() == 0 || input.shape()[0] == 0 || (rows != 0 && input.shape()[0] != rows))
      return 0;
    rows = input.shape()[0];
  }
  return static_cast<std::size_t>(rows);
}

bool has_batch_axis(const TensorInfo& tensor) {
  return !tensor.shape.has_rank() || (tensor.shape.rank() > 0 && tensor.shape[0] == Shape::unknown);
}

void require_batch_axes(const std::vector<TensorInfo>& tensors, const char* role) {
  for (const TensorInfo& tensor : tensors) {
    if (tensor.optional || has_batch_axis(tensor)) continue;
    fail("it cannot be batched: {} \"{}\" is {}, whose first size is not open. Set max_batch to 1.",
         role, tensor.name, describe(tensor.dtype, tensor.shape));
  }
}

}  // namespace

bool Request::can_join(const Request& other) const {
  const auto alike = [](const Tensor& a, const Tensor& b) {
    if (!a.defined() || !b.defined()) return a.defined() == b.defined();
    return std::ranges::equal(a.shape().dims().subspan(1), b.shape().dims().subspan(1));
  };
  return rows != 0 && other.rows != 0 && batcher == other.batcher &&
         std::ranges::equal(inputs, other.inputs, alike);
}

Batcher::Batcher(const Signature& signature, bool joins)
    : signature_(signature),
      bound_(detail::SignatureAccess::bound(signature_)),
      is_stateful_(bound_.runner().shared(std::mem_fn(&Engine::is_stateful))),
      joins_(joins) {
  if (!joins) return;
  in_signature(signature, [&] {
    if (is_stateful_) {
      fail(ErrorCode::failed_precondition,
           "it cannot be batched: the model is stateful, so each call depends on those before it. "
           "Set max_batch to 1.");
    }
    require_batch_axes(signature.inputs(), "input");
    require_batch_axes(signature.outputs(), "output");
  });
}

Request Batcher::request_for(const TensorMap& inputs) {
  const Scratch<const Tensor*> places(signature_.inputs().size());
  in_signature(signature_, [&] { bound_.arrange(inputs, places); });
  Request request{shared_from_this(), std::vector<Tensor>(places.size())};
  bool can_grow = joins_;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i] == nullptr) continue;
    request.inputs[i] = *places[i];
    can_grow = can_grow && has_batch_axis(signature_.inputs()[i]);
  }
  if (can_grow) request.rows = rows_of(request.inputs);
  return request;
}

std::vector<Tensor> Batcher::call(std::span<const Tensor> inputs) const {
  const Scratch<const Tensor*> places(inputs.size());
  std::ranges::transform(inputs, places.begin(),
                         [](const Tensor& input) { return input.defined() ? &input : nullptr; });
  std::vector<Tensor> outputs(signature_.outputs().size());
  in_signature(signature_, [&] { bound_.runner().run(bound_.index(), places, {}, outputs); });
  return outputs;
}

std::vector<Batcher::Answer> Batcher::each_alone(std::span<const Request> requests) const {
  std::vector<Answer> answers(requests.size());
  for (std::size_t i = 0; i < requests.size(); ++i) {
    try {
      answers[i].outputs = call(requests[i].inputs);
    } catch (...) {
      answers[i].error = std::current_exception();
    }
  }
  return answers;
}

std::vector<Batcher::Answer> Batcher::together(std::span<const Request> requests) {
  std::size_t rows = 0;
  for (const Request& request : requests) rows += request.rows;
  std::vector<Tensor> inputs(signature_.inputs().size());
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = joined(requests, i, rows);
  std::vector<Answer> answers(requests.size());
  for (std::size_t index = 0; const Tensor& output : call(inputs)) {
    if (output.rank() == 0 || std::cmp_not_equal(output.shape()[0], rows)) {
      stop(fmt::format("output \"{}\" is {} for a batch of {}", signature_.outputs()[index].name,
                       describe(output.dtype(), output.shape()), rows));
      return each_alone(requests);
    }
    ++index;
    for (std::size_t i = 0; Tensor & part : split(output, requests))
      answers[i++].outputs.push_back(std::move(part));
  }
  return checked(requests, std::move(answers));
}

std::vector<Batcher::Answer> Batcher::checked(std::span<const Request> requests,
                                              std::vector<Answer> joined) {
  if (varied_checks_ >= batches_to_check) return joined;
  // Equal requests would not show a mean over the batch.
  const bool is_varied = !are_all_equal(requests);
  if (!is_varied && has_checked_equal_) return joined;
  std::vector<Answer> alone = each_alone(requests);
  for (std::size_t i = 0; i < alone.size(); ++i) {
    if (alone[i].error) return alone;
    for (std::size_t k = 0; k < alone[i].outputs.size(); ++k) {
      const std::string found = difference(joined[i].outputs[k], alone[i].outputs[k], tolerance);
      if (found.empty()) continue;
      stop(fmt::format("in a batch, output \"{}\" {}", signature_.outputs()[k].name, found));
      return alone;
    }
  }
  if (is_varied) {
    ++varied_checks_;
  } else {
    has_checked_equal_ = true;
  }
  return alone;
}

void Batcher::answer(std::span<Request> requests, const std::function<void()>& then) {
  std::vector<Answer> answers;
  try {
    answers = requests.size() > 1 && joins_ ? together(requests) : each_alone(requests);
  } catch (const std::exception&) {
    answers = each_alone(requests);  // so that only the request at fault fails
  }
  then();
  for (std::size_t i = 0; i < requests.size(); ++i) {
    requests[i].inputs.clear();  // borrowed memory is free again before its lender hears back
    if (answers[i].error) {
      requests[i].promise.set_exception(answers[i].error);
    } else {
      requests[i].promise.set_value(bound_.named(answers[i].outputs));
    }
  }
}

void Batcher::stop(const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  why_stopped_ = reason;
  joins_ = false;
}

std::string Batcher::why_stopped() const {
  const std::scoped_lock lock(mutex_);
  return why_stopped_;
}

}  // namespace tenrill
