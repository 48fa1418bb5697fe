#pragma once

#include <random>
#include <span>
#include <string>
#include <string_view>

// The parsers, each as a function of any bytes.
namespace fuzz {

struct Target {
  std::string_view name;  ///< Also that of its folder in corpus/.
  /// Throws a tr::Error if the parser refuses the bytes. Any other way of failing is a bug.
  void (*read)(std::string_view bytes);
  bool reads_json = false;
};

std::span<const Target> targets();

/// Whether the target took the bytes.
bool accepts(const Target& target, std::string_view bytes);

/// JSON with one value changed, removed or moved; empty if the text is not JSON. Changing bytes
/// seldom gets past the syntax.
std::string mutated_json(std::string_view text, std::mt19937& chance);

}  // namespace fuzz
