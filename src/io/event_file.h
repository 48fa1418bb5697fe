#pragma once

#include <cstddef>
#include <filesystem>

#include "io/descriptor.h"
#include "proto/event.h"

namespace tenrill::io {

/// A new event file, which only ever ends in a whole record. Appends must not overlap.
class EventFile {
 public:
  explicit EventFile(const std::filesystem::path& folder);

  /// Stamps the event with the time, and writes it.
  void append(proto::Event event) const;
  void flush() const;

 private:
  void take_back(std::size_t bytes) const;

  Descriptor file_;
};

}  // namespace tenrill::io
