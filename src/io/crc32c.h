#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace tenrill::io {

/// The checksum in TensorFlow's records and tables: CRC-32C, rotated and offset.
inline std::uint32_t masked_crc32c(std::string_view bytes) {
  static constexpr auto table = [] {
    std::array<std::uint32_t, 256> remainders{};
    for (std::uint32_t byte = 0; byte < remainders.size(); ++byte) {
      std::uint32_t rest = byte;
      for (int bit = 0; bit < 8; ++bit) rest = (rest >> 1) ^ ((rest & 1) != 0 ? 0x82F63B78 : 0);
      remainders[byte] = rest;
    }
    return remainders;
  }();
  std::uint32_t sum = ~std::uint32_t{0};
  for (const char byte : bytes) {
    sum = (sum >> 8) ^ table[(sum ^ static_cast<unsigned char>(byte)) & 0xFF];
  }
  return std::rotr(~sum, 15) + 0xA282EAD8;
}

}  // namespace tenrill::io
