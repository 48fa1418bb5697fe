// A program of its own, since it replaces operator new.

#include <dlfcn.h>
#include <tenrill/tenrill.h>

#include <cstdlib>

#include "serve/cases.h"

namespace {

thread_local const void* counted_file = nullptr;
thread_local int allocations = 0;

const void* file_of(const void* code) {
  Dl_info info{};
  dladdr(code, &info);
  return info.dli_fbase;
}

// TensorFlow allocates too, so only the calls that come from tenrill's own code count.
template <class Work>
int allocations_by_tenrill(const Work& work) {
  allocations = 0;
  counted_file = file_of(tr::to_string(tr::DType::float32).data());
  work();
  counted_file = nullptr;
  return allocations;
}

TEST(PreparedCall, AllocatesOnlyItsResultsHandles) {
  const tr::Model model = tr::Model::load(support::model_path("assorted/model"));
  tr::PreparedCall call(model.signature());
  const tr::AlignedVector<float> memory(16);
  const std::array inputs{tr::Tensor::borrow(std::span(memory), {16}, [] {})};
  const std::size_t results = call(inputs).size();
  EXPECT_EQ(allocations_by_tenrill([&] { call(inputs); }), results);
  EXPECT_GT(allocations_by_tenrill([&] { model(inputs[0]); }), results);
}

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  if (counted_file != nullptr && file_of(__builtin_return_address(0)) == counted_file)
    ++allocations;
  void* memory = std::malloc(std::max<std::size_t>(size, 1));
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }

void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
