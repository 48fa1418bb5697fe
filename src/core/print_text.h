#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tenrill::printing {

/// The text as Python's `repr` quotes it. A byte that is not part of valid UTF-8 becomes `\xff`.
std::string quote(std::string_view text);

/// Whether the bytes are valid UTF-8.
bool is_utf8(std::string_view text);

/// The number of characters in valid UTF-8.
std::size_t count_characters(std::string_view text);

}  // namespace tenrill::printing
