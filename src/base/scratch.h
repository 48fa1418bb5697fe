#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>
#include <span>
#include <vector>

namespace tenrill {

/// Value-initialised elements for the length of one call. A few live on the stack, since a small
/// model's whole run costs no more than some hundred allocations.
template <class T>
class Scratch : public std::span<T> {
 public:
  /// `memory` is where more than a few go. Null is the heap.
  explicit Scratch(std::size_t size, std::pmr::memory_resource* memory = nullptr)
      : many_(size > few ? size : 0, memory != nullptr ? memory : std::pmr::new_delete_resource()) {
    std::span<T>::operator=({size > few ? many_.data() : few_.data(), size});
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() = default;

 private:
  static constexpr std::size_t few = 8;

  std::array<T, few> few_{};
  std::pmr::vector<T> many_;
};

}  // namespace tenrill
