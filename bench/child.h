#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace bench {

/// A program that answers each line that it is sent with a line.
class Child {
 public:
  explicit Child(std::vector<std::string> command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Sends a line.
  void tell(const std::string& line) const;
  /// Sends a signal.
  void signal(int number) const;
  /// Sends a line, and waits for the answer.
  std::string ask(const std::string& line) const;  // NOLINT(modernize-use-nodiscard)

 private:
  pid_t process_ = 0;
  int socket_ = -1;
};

}  // namespace bench
