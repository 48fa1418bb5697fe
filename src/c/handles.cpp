#include "c/handles.h"

#include <array>
#include <atomic>
#include <bit>
#include <mutex>
#include <utility>
#include <vector>

#include "c/errors.h"

namespace tenrill::c {
namespace {

constexpr int shard_bits = 5;
constexpr int slot_bits = 30;
constexpr int use_bits = 25;

struct HandleBits {
  std::uint64_t shard : shard_bits;
  std::uint64_t slot : slot_bits;
  std::uint64_t use : use_bits;
  // One, which puts a handle above every address and small number.
  std::uint64_t mark : 64 - shard_bits - slot_bits - use_bits;
};

struct Slot {
  static constexpr std::uint32_t none = -1U;

  Held held;
  std::uint32_t use = 0;  // how many handles it had before
  std::uint32_t next_free = none;
};

// The slot that was freed last is taken first, since the cache still has it.
struct alignas(64) Shard {
  Slot* find(HandleBits bits) {
    if (bits.mark != 1 || bits.slot >= slots.size()) return nullptr;
    Slot& slot = slots[bits.slot];
    return slot.use == bits.use && slot.held.kind != nullptr ? &slot : nullptr;
  }

  std::mutex mutex;
  std::uint32_t first_free = Slot::none;
  std::uint32_t open = 0;
  std::vector<Slot> slots;
};
using Shards = std::array<Shard, 1 << shard_bits>;

// Never destroyed: handles are released at exit too, and those that are not must call nobody back.
Shards& shards() {
  static auto* const all = new Shards;
  return *all;
}

}  // namespace

void* open_handle(Held held) {
  static std::atomic<std::uint32_t> threads = 0;
  thread_local const std::uint32_t place = threads++;
  HandleBits bits{.shard = place & ((1U << shard_bits) - 1), .slot = 0, .use = 0, .mark = 1};
  Shard& shard = shards()[bits.shard];
  // A failure runs no release callback under the lock, which ends before `held` does.
  const std::scoped_lock lock(shard.mutex);
  if (shard.first_free == Slot::none) {
    if (shard.slots.size() >> slot_bits != 0) throw std::bad_alloc();
    shard.slots.emplace_back();
    shard.first_free = static_cast<std::uint32_t>(shard.slots.size() - 1);
  }
  Slot& slot = shard.slots[shard.first_free];
  bits.slot = std::exchange(shard.first_free, slot.next_free) & ((1U << slot_bits) - 1);
  bits.use = slot.use & ((1U << use_bits) - 1);
  slot.held = std::move(held);
  ++shard.open;
  return std::bit_cast<void*>(bits);
}

Held find_handle(const void* handle) noexcept {
  const auto bits = std::bit_cast<HandleBits>(handle);
  Shard& shard = shards()[bits.shard];
  const std::scoped_lock lock(shard.mutex);
  const Slot* slot = shard.find(bits);
  return slot == nullptr ? Held() : slot->held;
}

bool close_handle(const void* handle) noexcept {
  const auto bits = std::bit_cast<HandleBits>(handle);
  Shard& shard = shards()[bits.shard];
  Held last;  // ends after the lock, since that can call the user, who can call us
  const std::scoped_lock lock(shard.mutex);
  Slot* slot = shard.find(bits);
  if (slot == nullptr) return false;
  last = std::exchange(slot->held, {});
  --shard.open;
  // A slot that has run out of numbers is not used again.
  if (++slot->use >> use_bits == 0)
    slot->next_free = std::exchange(shard.first_free, static_cast<std::uint32_t>(bits.slot));
  return true;
}

std::size_t open_handles() noexcept {
  std::size_t count = 0;
  for (Shard& shard : shards()) {
    const std::scoped_lock lock(shard.mutex);
    count += shard.open;
  }
  return count;
}

void refuse_handle(const void* handle, const char* expected) {
  if (handle == nullptr) fail("got null; expected a {}", expected);
  if (const char* kind = find_handle(handle).kind) fail("got a {}; expected a {}", kind, expected);
  fail("got a handle that was released, or never was one; expected a {}", expected);
}

}  // namespace tenrill::c
