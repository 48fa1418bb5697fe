#pragma once

#include <tenrill/base/export.h>
#include <tenrill/data/dataset.h>
#include <tenrill/data/paths.h>

namespace tenrill::data {

/// Options of `from_text_lines`.
struct TextOptions {
  bool skip_blank = false;  ///< Leave out lines that have only spaces and tabs, or nothing.
  bool check_utf8 = true;   ///< False gives the bytes of any 8-bit encoding as they are.
};

/// Each line of text files as a string scalar, without its LF, CRLF or CR and without a byte-order
/// mark. A file can be gzipped.
TENRILL_API Dataset from_text_lines(const Paths& files, const TextOptions& options = {});

}  // namespace tenrill::data
