#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace tenrill::capi {

/// While it lives, this thread computes as TensorFlow's own threads do: it flushes denormals to
/// zero, rounds to nearest and traps nothing. Then the caller's mode is back.
class KernelFloatMode {
 public:
  KernelFloatMode() noexcept : outer_(read()) { write(kernel_mode); }
  KernelFloatMode(const KernelFloatMode&) = delete;
  KernelFloatMode& operator=(const KernelFloatMode&) = delete;
  ~KernelFloatMode() { write(outer_); }

 private:
#if defined(__x86_64__)
  static constexpr std::uint64_t kernel_mode = 0x9fc0;  // MXCSR: FTZ, every mask, DAZ
  static std::uint64_t read() noexcept { return _mm_getcsr(); }
  static void write(std::uint64_t mode) noexcept { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
  static constexpr std::uint64_t kernel_mode = 1U << 24U;  // FPCR: FZ
  static std::uint64_t read() noexcept {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(std::uint64_t mode) noexcept { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
  // TensorFlow changes nothing on other processors either.
  static constexpr std::uint64_t kernel_mode = 0;
  static std::uint64_t read() noexcept { return 0; }
  static void write(std::uint64_t /*mode*/) noexcept {}
#endif

  std::uint64_t outer_;
};

}  // namespace tenrill::capi
