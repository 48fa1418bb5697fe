#include "core/kernel_cache.h"

#include <fmt/format.h>
#include <tenrill/base/limits.h>

#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

#include "core/context.h"
#include "core/tracer.h"

namespace tenrill {
namespace {

// What a kernel takes, apart from its attributes.
constexpr std::size_t kernel_bytes = 2048;
// What it keeps of a small function that an attribute names.
constexpr std::size_t callee_bytes = 16 * kernel_bytes;
constexpr std::size_t most_kernels = limits::max_kernel_cache_bytes / kernel_bytes;

// The hashes of the kernels in the cache, as an open-addressed set.
constinit std::array<std::atomic<std::uint64_t>, 4 * most_kernels> known{};
// By hash, one more than the number of clears before a seeded op first ran. Two that collide only
// change each other's numbers after a clear.
constinit std::array<std::atomic<std::uint32_t>, std::size_t{1} << 16> first_runs{};
constinit std::atomic<std::size_t> cached_bytes{0};
constinit std::atomic<std::uint32_t> clears{0};
constinit std::atomic<int> pins{0};
constinit std::atomic<int> running{0};
constinit std::atomic<bool> clearing{false};

void mix(std::uint64_t& hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  hash ^= hash >> 29;
}

// False if it was there already. A set that is nearly full takes every key for new.
bool remember(std::uint64_t key) {
  constexpr std::size_t most_probes = 16;
  for (std::size_t probe = 0; probe < most_probes; ++probe) {
    std::atomic<std::uint64_t>& slot = known[(key + probe) % known.size()];
    std::uint64_t held = slot.load(std::memory_order_relaxed);
    if (held == 0 && slot.compare_exchange_strong(held, key)) return true;
    if (held == key) return false;
  }
  return true;
}

// New ops wait meanwhile, so this gives up on an op that blocks, perhaps for one of those.
void try_to_clear() {
  using namespace std::chrono_literals;
  if (pins > 0 || clearing.exchange(true)) return;
  for (int waits = 0; running > 0 && waits < 200; ++waits) std::this_thread::sleep_for(200us);
  if (running == 0 && pins == 0) {
    context().clear_caches();
    for (std::atomic<std::uint64_t>& slot : known) slot.store(0, std::memory_order_relaxed);
    ++clears;
    cached_bytes = 0;
  } else {
    cached_bytes = limits::max_kernel_cache_bytes / 8 * 7;
  }
  clearing = false;
  clearing.notify_all();
}

template <class T>
T value_or(const Attributes& attributes, std::string_view name, const T& fallback) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? fallback : found->second.as<T>();
}

}  // namespace

KernelUse::KernelUse(const Op& op, std::span<const Operand> inputs, const Attributes& attributes) {
  const std::hash<std::string_view> hash;
  std::size_t bytes = kernel_bytes;
  bool varies = !attributes.empty() || op.has_shared_name;
  for (const Operand& input : inputs) {
    if (!input.is_list()) continue;
    varies = true;
    mix(key_, input.tensors().size());
  }
  if (varies) {
    mix(key_, hash(op.def.name));
    for (const auto& [name, value] : attributes) {
      if (name == shape_hints) continue;
      mix(key_, hash(name));
      mix(key_, hash(value.serialized()));
      for (const auto& callee : AttributeAccess::functions(value)) {
        mix(key_, hash(callee->eager_name()));
        bytes += callee_bytes;
      }
      bytes += value.serialized().size();
    }
    if (remember(key_) && (cached_bytes += bytes) > limits::max_kernel_cache_bytes) try_to_clear();
  }
  for (++running; clearing; ++running) {
    --running;
    clearing.wait(true);
  }
}

KernelUse::~KernelUse() { --running; }

Attributes KernelUse::overrides(const Op& op, const Attributes& attributes) const {
  Attributes changed;
  if (op.has_shared_name && value_or<std::string>(attributes, "shared_name", "").empty()) {
    // Unnamed variables would all be one variable, and an unnamed table would go with its kernel.
    changed["shared_name"] = op.def.name == "VarHandleOp" ? std::string(anonymous_resource)
                                                          : fmt::format("tenrill_{:x}", key_);
  }
  if (op.has_seed) {
    const auto seed2 = value_or<std::int64_t>(attributes, "seed2", 0);
    if (seed2 == 0 && value_or<std::int64_t>(attributes, "seed", 0) == 0) return changed;
    std::uint32_t first = 0;
    const std::uint32_t now = clears + 1;
    if (!first_runs[key_ % first_runs.size()].compare_exchange_strong(first, now) && first != now) {
      auto other = static_cast<std::uint64_t>(seed2);
      mix(other, now - first);
      changed["seed2"] = static_cast<std::int64_t>(other | 1);
    }
  }
  return changed;
}

KernelCachePin::KernelCachePin() { ++pins; }

KernelCachePin::~KernelCachePin() { --pins; }

std::uint32_t kernel_cache_clears() { return clears; }

}  // namespace tenrill
