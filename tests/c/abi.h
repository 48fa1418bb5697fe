#pragma once

#include <tenrill/c.h>

#include <span>
#include <vector>

#include "support/support.h"

namespace abi_test {

/// Empty for no error. It releases the error.
inline std::string message_of(tenrill_error* error) {
  std::string message = tenrill_error_message(error);
  tenrill_release(error);
  return message;
}

inline tenrill_values values(std::initializer_list<tenrill_value> items) {
  return {items.begin(), items.size()};
}

inline tenrill_shape shape(std::initializer_list<std::int64_t> sizes) {
  return {sizes.begin(), std::ssize(sizes)};
}

inline tenrill_value just(void* handle) { return tenrill_handle_value(nullptr, handle); }

/// Releases the handles that its helpers made, and then expects that none is left.
class AbiTest : public testing::Test {
 protected:
  ~AbiTest() override {
    for (void* handle : kept_) EXPECT_EQ(message_of(tenrill_release(handle)), "");
    EXPECT_EQ(tenrill_handle_count(), before_);
  }

  /// What a function gives through its last parameter.
  template <class T>
  T got(auto function, auto... arguments) {
    T result{};
    if (const std::string error = message_of(function(arguments..., &result)); !error.empty())
      throw std::runtime_error(error);
    return result;
  }
  template <class Handle>
  Handle* made(auto function, auto... arguments) {
    return static_cast<Handle*>(kept_.emplace_back(got<Handle*>(function, arguments...)));
  }
  tenrill_tensor* tensor(auto function, auto... arguments) {
    return made<tenrill_tensor>(function, arguments...);
  }
  tenrill_list* list(auto function, auto... arguments) {
    return made<tenrill_list>(function, arguments...);
  }

  tenrill_tensor* floats(tenrill_shape sizes, const std::vector<float>& numbers) {
    return tensor(tenrill_tensor_copy, TENRILL_FLOAT32, sizes, numbers.data(), numbers.size() * 4);
  }
  tenrill_value item(tenrill_list* from, std::size_t position) {
    const auto value = got<tenrill_value>(tenrill_list_get, from, position);
    if (value.kind == TENRILL_KIND_HANDLE) kept_.push_back(value.data.handle);
    return value;
  }
  template <class T = float>
  std::vector<T> read(void* handle) {
    const void* data = nullptr;
    const auto size = got<std::size_t>(tenrill_tensor_data, static_cast<tenrill_tensor*>(handle),
                                       static_cast<tenrill_dtype>(tr::dtype_of<T>), &data);
    return {static_cast<const T*>(data), static_cast<const T*>(data) + (size / sizeof(T))};
  }

 private:
  std::size_t before_ = tenrill_handle_count();
  std::vector<void*> kept_;
};

}  // namespace abi_test

#define EXPECT_WORKS(call) EXPECT_EQ(abi_test::message_of(call), "")
#define EXPECT_REFUSED(call, part) EXPECT_THAT(abi_test::message_of(call), testing::HasSubstr(part))
