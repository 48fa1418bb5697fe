// Making tensors, reading them, and the release callback.

#include <dlpack/dlpack.h>

#include <array>

#include "c/abi.h"

namespace abi_test {
namespace {

class Memory : public AbiTest {
 protected:
  static void count(void* counter) { ++*static_cast<int*>(counter); }

  alignas(TENRILL_ALIGNMENT) std::array<float, 5> numbers{1, 2, 3, 4, 5};
  int releases = 0;
};

TEST_F(Memory, IsSharedUntilTheLastAliasGoes) {
  auto* x = got<tenrill_tensor*>(tenrill_tensor_borrow, TENRILL_FLOAT32, shape({4}), numbers.data(),
                                 16U, count, &releases, 0U);
  auto* square = got<tenrill_tensor*>(
      tenrill_apply, "reshape", values({just(x), tenrill_shape_value(nullptr, shape({2, 2}))}));
  EXPECT_EQ(got<tenrill_info>(tenrill_tensor_info, x).flags, TENRILL_IS_BORROWED);
  EXPECT_WORKS(tenrill_release(x));
  const void* data = nullptr;
  EXPECT_EQ(got<std::size_t>(tenrill_tensor_data, square, TENRILL_FLOAT32, &data), 16);
  EXPECT_EQ(data, numbers.data());
  EXPECT_EQ(releases, 0);
  EXPECT_WORKS(tenrill_release(square));
  EXPECT_EQ(releases, 1);
}

TEST_F(Memory, IsReleasedOnceWhateverFails) {
  tenrill_tensor* x = nullptr;
  const auto refused = [&](const char* part, tenrill_dtype dtype, tenrill_shape sizes,
                           const float* data, std::uint32_t flags, tenrill_tensor** result) {
    releases = 0;
    EXPECT_REFUSED(tenrill_tensor_borrow(dtype, sizes, data, 16, count, &releases, flags, result),
                   part);
    EXPECT_EQ(releases, 1) << part;
  };
  refused("4 bytes past", TENRILL_FLOAT32, shape({4}), &numbers[1], 0, &x);
  refused("float32[5]", TENRILL_FLOAT32, shape({5}), numbers.data(), 0, &x);
  refused("no dtype", 0, shape({4}), numbers.data(), 0, &x);
  refused("string", TENRILL_STRING, shape({4}), numbers.data(), 0, &x);
  refused("sizes", TENRILL_FLOAT32, {nullptr, 1}, numbers.data(), 0, &x);
  refused("`data`", TENRILL_FLOAT32, shape({4}), nullptr, 0, &x);
  refused("flags", TENRILL_FLOAT32, shape({4}), numbers.data(), 2, &x);
  refused("`tensor`", TENRILL_FLOAT32, shape({4}), numbers.data(), 0, nullptr);

  releases = 0;
  tenrill_jit* jit = nullptr;
  EXPECT_REFUSED(tenrill_jit_new(nullptr, count, &releases, {}, &jit), "`body`");
  EXPECT_EQ(releases, 1);
}

TEST_F(Memory, IsCopiedOnlyIfThatIsAllowed) {
  tenrill_tensor* x = tensor(tenrill_tensor_borrow, TENRILL_FLOAT32, shape({4}), &numbers[1], 16U,
                             count, &releases, TENRILL_ALLOW_COPY);
  EXPECT_EQ(releases, 1);
  EXPECT_EQ(got<tenrill_info>(tenrill_tensor_info, x).flags, 0);
  EXPECT_THAT(read(x), testing::ElementsAre(2, 3, 4, 5));
}

TEST_F(Memory, OfEveryPlainDTypeCanBeAllocatedAndFrozen) {
  for (tenrill_dtype dtype = TENRILL_FLOAT32; dtype <= TENRILL_UINT64; ++dtype) {
    tenrill_buffer* buffer = nullptr;
    void* written = nullptr;
    const std::string error = message_of(tenrill_buffer_new(dtype, shape({3}), &buffer, &written));
    ASSERT_EQ(error.empty(), tenrill_dtype_size(dtype) > 0) << error;
    if (buffer == nullptr) continue;
    tenrill_tensor* x = tensor(tenrill_buffer_freeze, buffer);
    const void* data = nullptr;
    EXPECT_EQ(got<std::size_t>(tenrill_tensor_data, x, dtype, &data),
              3 * tenrill_dtype_size(dtype));
    EXPECT_EQ(data, written);
    EXPECT_REFUSED(tenrill_buffer_freeze(buffer, &x), "frozen already");
    tenrill_release(buffer);
  }
}

TEST_F(Memory, StringsKeepTheirBytes) {
  const std::string long_one(100, 'x');
  const std::array<tenrill_bytes, 3> texts{{{"a\0b", 3}, {nullptr, 0}, {long_one.data(), 100}}};
  tenrill_tensor* x = tensor(tenrill_tensor_from_strings, shape({3}), texts.data(), 3U);
  std::array<tenrill_bytes, 3> back{};
  EXPECT_REFUSED(tenrill_tensor_strings(x, back.data(), 2), "has 3 elements");
  EXPECT_WORKS(tenrill_tensor_strings(x, back.data(), 3));
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(std::string_view(back[i].data, back[i].size),
              std::string_view(texts[i].data, texts[i].size));
  }
  const void* data = nullptr;
  std::size_t size = 0;
  EXPECT_REFUSED(tenrill_tensor_data(x, TENRILL_INT32, &data, &size), "string[3]; expected int32");
}

TEST_F(Memory, GoesThroughDLPackAndBack) {
  auto* x = got<tenrill_tensor*>(tenrill_tensor_borrow, TENRILL_FLOAT32, shape({4}), numbers.data(),
                                 16U, count, &releases, 0U);
  auto* lent = got<DLManagedTensor*>(tenrill_tensor_to_dlpack, x);
  auto* spare = got<DLManagedTensor*>(tenrill_tensor_to_dlpack, x);
  tenrill_release(x);
  EXPECT_EQ(lent->dl_tensor.data, numbers.data());
  EXPECT_REFUSED(tenrill_tensor_from_dlpack(spare, 0, nullptr), "`tensor`");
  auto* again = got<tenrill_tensor*>(tenrill_tensor_from_dlpack, lent, 0U);
  EXPECT_THAT(read(again), testing::ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(releases, 0);
  tenrill_release(again);
  EXPECT_EQ(releases, 1);
}

}  // namespace
}  // namespace abi_test
