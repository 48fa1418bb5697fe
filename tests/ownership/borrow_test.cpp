// Lending memory to a tensor, giving it, and taking it back.

#include <tenrill/base/aligned_vector.h>
#include <tenrill/core/buffer.h>
#include <tenrill/core/literal.h>

#include <algorithm>
#include <functional>
#include <future>
#include <latch>
#include <optional>
#include <random>
#include <thread>

#include "core/tensor_state.h"
#include "ownership/loan.h"

namespace {

using support::Loan;
using testing::ElementsAre;

TEST(Borrow, SharesTheMemoryAndReleasesItAfterTheLastAlias) {
  Loan loan(6);
  std::optional<tr::View<const std::int32_t>> view;
  {
    const tr::Tensor tensor = loan.lend({2, 3});
    EXPECT_TRUE(tensor.is_borrowed());
    EXPECT_EQ(tensor.view<float>().data(), loan.data());
    view = tensor.reshape({3, -1}).bitcast(tr::DType::int32).view<std::int32_t>();
  }
  EXPECT_EQ(loan.releases(), 0);
  EXPECT_EQ(static_cast<const void*>(view->data()), loan.data());
  EXPECT_EQ((*view)(0, 1), 0x3F800000);  // the bits of 1.0f
  view.reset();
  EXPECT_EQ(loan.releases(), 1);
}

TEST(Borrow, RefusesEveryMisalignmentAndReleasesOnce) {
  const tr::AlignedVector<std::uint8_t> bytes(128);
  for (std::size_t offset = 1; offset < tr::tensor_alignment; ++offset) {
    int releases = 0;
    EXPECT_ERROR(tr::Tensor::borrow(std::span(bytes).subspan(offset, 4), {4}, [&] { ++releases; }),
                 "Tensor::borrow", std::to_string(offset) + " bytes past", "allow_copy");
    EXPECT_EQ(releases, 1);
  }
}

TEST(Borrow, CopiesOnlyWhenAllowedAndNeeded) {
  Loan unaligned(4);
  const tr::Tensor copy =
      tr::Tensor::borrow(unaligned.span().subspan(1), {3}, unaligned.owner(), {.allow_copy = true});
  EXPECT_FALSE(copy.is_borrowed());
  EXPECT_EQ(unaligned.releases(), 1);
  EXPECT_THAT(copy.view<float>(), ElementsAre(1, 2, 3));

  Loan aligned(4);
  EXPECT_TRUE(
      tr::Tensor::borrow(aligned.span(), {4}, aligned.owner(), {.allow_copy = true}).is_borrowed());
}

TEST(Borrow, RefusesShapesThatTensorFlowAbortsOnAndReleasesOnce) {
  constexpr std::int64_t huge = std::int64_t{1} << 62;
  const std::vector<std::pair<tr::Shape, std::string_view>> cases{
      {{-1}, "negative or unknown"},
      {{-4, -4}, "negative or unknown"},
      {tr::Shape::unknown_rank(), "negative or unknown"},
      {{huge}, "too large"},
      {{huge, huge, 0}, "too large"},
      {std::vector<std::int64_t>(255, 1), "255 dimensions"},
      {{17}, "needs 17 elements"},
      {{15}, "needs 15 elements"}};
  for (const auto& one : cases) {
    Loan loan(16);
    EXPECT_ERROR(loan.lend(one.first), one.second);
    EXPECT_EQ(loan.releases(), 1) << one.first;
  }
}

TEST(Borrow, RefusesDTypesThatAreNotPlainBytesAndReleasesOnce) {
  for (const tr::DType dtype :
       {tr::DType::string, tr::DType::resource, tr::DType::variant, static_cast<tr::DType>(99)}) {
    Loan loan(16);
    EXPECT_ERROR(tr::Tensor::borrow(dtype, std::as_bytes(loan.span()), {1}, loan.owner()),
                 "Tensor::borrow");
    EXPECT_EQ(loan.releases(), 1) << dtype;
  }
}

TEST(Borrow, RefusesBoolsThatAreNeitherZeroNorOne) {
  const tr::AlignedVector<std::uint8_t> values{0, 1, 2};
  const auto bytes = std::as_bytes(std::span(values));
  EXPECT_ERROR(tr::Tensor::borrow(tr::DType::boolean, bytes, {3}, nullptr), "element 2");
  const tr::Tensor copy = tr::Tensor::copy(tr::DType::boolean, bytes, {3});
  EXPECT_THAT(copy.bitcast(tr::DType::uint8).view<std::uint8_t>(), ElementsAre(0, 1, 1));
  EXPECT_ERROR(tr::tensor(values).bitcast(tr::DType::boolean), "0 or 1");
}

TEST(Borrow, TakesNoOwnerOrANullCallback) {
  const Loan loan(2);
  void (*no_function)() = nullptr;
  for (const tr::Tensor& tensor : {tr::Tensor::borrow(loan.span(), {2}, nullptr),
                                   tr::Tensor::borrow(loan.span(), {2}, no_function),
                                   tr::Tensor::borrow(loan.span(), {2}, std::function<void()>())}) {
    EXPECT_EQ(tensor.view<float>().data(), loan.data());
  }
}

TEST(Borrow, ReleasesAnEmptyTensorOnce) {
  int releases = 0;
  EXPECT_EQ(tr::Tensor::borrow(std::span<const float>(), {0, 3}, [&] { ++releases; }).size(), 0);
  EXPECT_EQ(releases, 1);
}

TEST(Borrow, ReleasesOnceWhicheverThreadIsLast) {
  constexpr int thread_count = 4;
  for (int round = 0; round < 100; ++round) {
    Loan loan(16);
    std::latch start(thread_count + 1);
    std::vector<std::jthread> threads;
    threads.reserve(thread_count);
    {
      const tr::Tensor tensor = loan.lend();
      for (int i = 0; i < thread_count; ++i) {
        threads.emplace_back([&start, copy = tensor]() mutable {
          start.arrive_and_wait();
          const tr::Tensor mine = std::move(copy);
          EXPECT_EQ(mine.reshape({4, 4}).view<float>()(3, 3), 15);
        });
      }
    }
    start.count_down();
    threads.clear();
    ASSERT_EQ(loan.releases(), 1);
  }
}

TEST(Borrow, AnyOrderOfAliasingAndDroppingReleasesLast) {
  std::mt19937 random(7);
  for (int round = 0; round < 200; ++round) {
    Loan loan(8);
    std::vector<tr::Tensor> aliases{loan.lend()};
    while (!aliases.empty()) {
      ASSERT_EQ(loan.releases(), 0);
      std::ranges::shuffle(aliases, random);
      const tr::Tensor& last = aliases.back();
      ASSERT_EQ(static_cast<const void*>(last.bytes().data()), loan.data());
      switch (random() % 7) {
        case 0:
          aliases.push_back(last);
          break;
        case 1:
          aliases.push_back(last.reshape({2, -1}));
          break;
        case 2:
          aliases.push_back(last.bitcast(tr::DType::uint32));
          break;
        default:
          aliases.pop_back();
      }
    }
    ASSERT_EQ(loan.releases(), 1);
  }
}

TEST(Borrow, AnOwnerCanHoldTensorsAndMakeNewOnes) {
  Loan loan(4);
  float seen = 0;
  {
    const tr::Tensor inner = loan.lend();
    const tr::Tensor outer = tr::Tensor::borrow(inner.view<float>().span(), {4}, [inner, &seen] {
      seen = tr::tensor(inner.view<float>()[3]).item<float>();
    });
  }
  EXPECT_EQ(seen, 3);
  EXPECT_EQ(loan.releases(), 1);
}

TEST(Borrow, TheLastDropWaitsForAThreadOfTensorFlowsThatIsStillLettingGo) {
  Loan loan(4);
  std::jthread straggler;
  {
    const tr::Tensor tensor = loan.lend();
    auto kept = tr::TensorAccess::state(tensor).host().alias(tr::DType::float32, {4});
    straggler = std::jthread(
        [held = std::move(kept)] { std::this_thread::sleep_for(std::chrono::milliseconds(5)); });
  }
  EXPECT_EQ(loan.releases(), 1);
}

TEST(Borrow, AnOwnerIsNeverReleasedInsideATensorFlowCall) {
  const Loan loan(4);
  const auto released = std::make_shared<std::promise<std::thread::id>>();
  // A reference that tenrill knows nothing of, as a custom op could take.
  tr::capi::HostTensor kept;
  {
    const tr::Tensor tensor = tr::Tensor::borrow(
        loan.span(), {4}, [released] { released->set_value(std::this_thread::get_id()); });
    kept = tr::TensorAccess::state(tensor).host().alias(tr::DType::float32, {4});
  }
  std::future<std::thread::id> thread = released->get_future();
  EXPECT_EQ(thread.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
  kept = {};
  EXPECT_NE(thread.get(), std::this_thread::get_id());
}

template <class T>
struct CountingAllocator : tr::AlignedAllocator<T> {
  static inline int frees = 0;
  void deallocate(T* values, std::size_t count) {
    ++frees;
    tr::AlignedAllocator<T>::deallocate(values, count);
  }
};

TEST(Adopt, TakesAVectorAndFreesItOnceOnSuccessOrFailure) {
  using Vector = std::vector<float, CountingAllocator<float>>;
  int& frees = CountingAllocator<float>::frees = 0;
  Vector values{1, 2, 3, 4};
  const float* data = values.data();
  {
    const auto view = tr::Tensor::adopt(std::move(values), {2, 2}).view<float>();
    EXPECT_EQ(view.data(), data);
    EXPECT_EQ(view(1, 0), 3);
    EXPECT_EQ(frees, 0);
  }
  EXPECT_EQ(frees, 1);
  EXPECT_ERROR(tr::Tensor::adopt(Vector(3), {2, 2}), "Tensor::adopt", "needs 4 elements");
  EXPECT_EQ(frees, 2);
}

TEST(Adopt, TakesBytesWithARunTimeDType) {
  tr::AlignedVector<std::byte> bytes{std::byte{1}, std::byte{2}};
  const void* data = bytes.data();
  const tr::Tensor tensor = tr::Tensor::adopt(tr::DType::uint16, std::move(bytes), {});
  EXPECT_EQ(tensor.view<std::uint16_t>().data(), data);
  EXPECT_EQ(tensor.item<std::uint16_t>(), 0x0201);
  EXPECT_FALSE(tensor.is_borrowed());
}

TEST(Copy, OutlivesItsSource) {
  Loan loan(3);
  const tr::Tensor copy = tr::Tensor::copy(loan.span(), {3});
  loan.owner().reset();
  EXPECT_THAT(copy.view<float>(), ElementsAre(0, 1, 2));
}

TEST(Buffer, AFailedAllocationThrows) {
  EXPECT_ERROR_CODE(tr::Buffer<float>({std::int64_t{1} << 50}), resource_exhausted);
}

TEST(Buffer, FreezesAndThawsInPlace) {
  tr::Buffer<float> buffer({2, 2});
  const float* data = buffer.data();
  buffer(1, 0) = 5;
  tr::Tensor tensor = std::move(buffer).freeze();
  EXPECT_EQ(tensor.view<float>().data(), data);
  tr::Buffer<float> again = std::move(tensor).thaw<float>();
  EXPECT_EQ(again.data(), data);
  EXPECT_THAT(again.span(), ElementsAre(0, 0, 5, 0));
  // NOLINTBEGIN(bugprone-use-after-move)
  EXPECT_FALSE(tensor.defined());
  EXPECT_EQ(buffer.size(), 0);
  EXPECT_ERROR(buffer(0, 0), "frozen");
  // NOLINTEND(bugprone-use-after-move)
}

TEST(Thaw, WaitsForEveryOtherHolder) {
  const std::vector<std::function<std::shared_ptr<void>(const tr::Tensor&)>> holders{
      [](const auto& t) { return std::make_shared<tr::Tensor>(t); },
      [](const auto& t) { return std::make_shared<tr::Tensor>(t.reshape({1, 2})); },
      [](const auto& t) { return std::make_shared<tr::Tensor>(t.bitcast(tr::DType::uint8)); },
      [](const tr::Tensor& t) { return std::make_shared<tr::View<const float>>(t.view<float>()); },
      [](const auto& t) { return std::make_shared<tr::View<const std::byte>>(t.bytes()); }};
  for (const auto& hold : holders) {
    for (const bool adopted : {false, true}) {
      tr::Tensor tensor =
          adopted ? tr::Tensor::adopt(tr::AlignedVector<float>{1, 2}, {2}) : tr::tensor({1.F, 2.F});
      std::shared_ptr<void> holder = hold(tensor);
      // NOLINTBEGIN(bugprone-use-after-move): a refusal leaves the tensor as it was
      EXPECT_FALSE(std::move(tensor).try_thaw<float>());
      EXPECT_ERROR(std::move(tensor).thaw<float>(), "Tensor::thaw", "shares its memory");
      holder.reset();
      EXPECT_THAT(std::move(tensor).thaw<float>().span().size(), 2);
      // NOLINTEND(bugprone-use-after-move)
    }
  }
}

TEST(Thaw, RefusesAdoptedMemoryThatTensorFlowStillHolds) {
  tr::Tensor tensor = tr::Tensor::adopt(tr::AlignedVector<float>{1, 2}, {2});
  const auto kept = tr::TensorAccess::state(tensor).host().alias(tr::DType::float32, {2});
  // NOLINTBEGIN(bugprone-use-after-move): a refusal leaves the tensor as it was
  EXPECT_FALSE(std::move(tensor).try_thaw<float>());
  EXPECT_FALSE(std::move(tensor).try_thaw<float>());
  EXPECT_EQ(tensor.view<float>().data(), kept.data());
  // NOLINTEND(bugprone-use-after-move)
}

TEST(Thaw, RefusesBorrowedMemory) {
  Loan loan(4);
  EXPECT_ERROR(loan.lend().reshape({2, 2}).thaw<float>(), "borrowed");
  EXPECT_EQ(loan.releases(), 1);
}

TEST(Strings, OwnTheirBytesAndViewsKeepThemAlive) {
  const std::string long_text(1000, 'x');
  auto source = std::make_unique<std::vector<std::string>>(std::vector{long_text, {"short"}});
  const auto view = tr::Tensor::copy(*source, {2}).reshape({2, 1}).strings();
  source.reset();
  EXPECT_EQ(view(0, 0), long_text);
  EXPECT_EQ(view(1, 0), "short");
}

}  // namespace
