#include <fmt/format.h>
#include <tenrill/core/runtime.h>

#include <new>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace tenrill::cli {
namespace {

constexpr int error_status = 1;
constexpr int usage_status = 2;

void execute(const HelpCommand& command) { print(command.text); }

void execute(const VersionCommand& /*command*/) {
  print(fmt::format("tenrill {}\n", version()));  // first, since there may be no runtime
  const RuntimeInfo& found = runtime();
  print(fmt::format("TensorFlow {} at {} ({})\n", found.version, found.path, found.source));
}

int exit_status(int argc, const char* const* argv) noexcept {
  try {
    std::visit([](const auto& command) { execute(command); }, parse_arguments(argc, argv));
    return 0;
  } catch (const UsageError& error) {
    report_error(error.what());
    return usage_status;
  } catch (const std::bad_alloc&) {
    report_error("out of memory");
  } catch (const std::exception& error) {
    report_error(error.what());
  }
  return error_status;
}

}  // namespace
}  // namespace tenrill::cli

int main(int argc, char** argv) {
  tenrill::cli::prepare_streams();
  return tenrill::cli::exit_status(argc, argv);
}
