#include "c/handles.h"

#include <array>
#include <atomic>
#include <mutex>
#include <unordered_map>

#include "c/errors.h"

namespace tenrill::c {
namespace {

struct alignas(64) Shard {
  std::mutex mutex;
  std::unordered_map<const void*, Held> held;
};
using Shards = std::array<Shard, 64>;

// Never destroyed: handles are released at exit too, and those that are not must call nobody back.
Shards& shards() {
  static auto* const all = new Shards;
  return *all;
}

Shard& shard_of(const void* handle) {
  return shards()[reinterpret_cast<std::uintptr_t>(handle) / 16 % shards().size()];
}

}  // namespace

void* open_handle(Held held) {
  // Above every address and small number, so that neither is taken for a handle.
  static std::atomic<std::uintptr_t> next = std::uintptr_t{1} << 60;
  void* handle = reinterpret_cast<void*>(next.fetch_add(16, std::memory_order_relaxed));
  Shard& shard = shard_of(handle);
  const std::scoped_lock lock(shard.mutex);
  // Only the slot is made under the lock, so that a failure runs no release callback there.
  shard.held[handle] = std::move(held);
  return handle;
}

Held find_handle(const void* handle) noexcept {
  Shard& shard = shard_of(handle);
  const std::scoped_lock lock(shard.mutex);
  const auto found = shard.held.find(handle);
  return found == shard.held.end() ? Held() : found->second;
}

bool close_handle(const void* handle) noexcept {
  Shard& shard = shard_of(handle);
  std::unique_lock lock(shard.mutex);
  const auto entry = shard.held.extract(handle);
  lock.unlock();  // the object's end can call the user, who can call us
  return !entry.empty();
}

std::size_t open_handles() noexcept {
  std::size_t count = 0;
  for (Shard& shard : shards()) {
    const std::scoped_lock lock(shard.mutex);
    count += shard.held.size();
  }
  return count;
}

void refuse_handle(const void* handle, const char* expected) {
  if (handle == nullptr) fail("got null; expected a {}", expected);
  if (const char* kind = find_handle(handle).kind) fail("got a {}; expected a {}", kind, expected);
  fail("got a handle that was released, or never was one; expected a {}", expected);
}

}  // namespace tenrill::c
