#include <tenrill/function/tree.h>

#include "base/fail.h"
#include "core/tensor_state.h"

namespace tenrill::detail {

void Leaves::note(const void* bytes, std::size_t size) {
  layout.append(static_cast<const char*>(bytes), size);
}

void Leaves::note(std::string_view text) {
  detail::note(*this, text.size());
  layout += text;
}

void Leaves::note(const Variable& variable) {
  const void* address = variable.defined() ? TensorKey(variable.handle()).owner : nullptr;
  note(&address, sizeof(address));
  variables.push_back(variable);
}

void require_alike(const Leaves& given, std::string_view given_is, const Leaves& expected,
                   std::string_view expected_is) {
  if (given.tensors.size() != expected.tensors.size()) {
    fail("{} has {} tensors, but {} has {}", given_is, given.tensors.size(), expected_is,
         expected.tensors.size());
  }
  if (given.layout != expected.layout) {
    fail("{} has other keys or lengths than {}", given_is, expected_is);
  }
  for (std::size_t i = 0; i < given.tensors.size(); ++i) {
    const Tensor& one = given.tensors[i];
    const Tensor& other = expected.tensors[i];
    if (!one.defined() || !other.defined()) {
      fail("tensor {} of {} is undefined", i, one.defined() ? expected_is : given_is);
    }
    if (one.dtype() != other.dtype()) {
      fail("tensor {} of {} is {}, but that of {} is {}", i, given_is,
           describe(one.dtype(), one.shape()), expected_is, describe(other.dtype(), other.shape()));
    }
  }
}

}  // namespace tenrill::detail
