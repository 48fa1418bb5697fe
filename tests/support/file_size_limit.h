#pragma once

#include <sys/resource.h>

#include <csignal>

namespace support {

/// While it lives, writing past that size fails as it does on a full disk, or calls the handler.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes, void (*handler)(int) = SIG_IGN)
      : handler_(std::signal(SIGXFSZ, handler)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

}  // namespace support
