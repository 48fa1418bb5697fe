#pragma once

#include <tenrill/serve/tune.h>

#include <tenrill/core/session_options.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace tenrill::cli {

/// Which part of which model to call, and how.
struct ModelArguments {
  std::string path;
  std::optional<std::string> signature;
  std::vector<std::string> tags;
  std::vector<std::string> fetches;
  std::vector<std::string> targets;
  SessionOptions session;
  bool as_saved = false;
  bool refuse_io = false;
};

/// What to call it with.
struct InputArguments {
  std::optional<std::string> archive;  ///< The path of an `.npz` file.
  std::vector<std::string> values;     ///< Each `--input`, as typed.
};

/// Also the answer to a shell that asks what can come next.
struct HelpCommand {
  std::string text;
};

struct VersionCommand {};

struct InspectCommand {
  std::string path;
  bool json = false;
  bool graph = false;
  std::vector<std::string> tags;
};

struct RunCommand {
  ModelArguments model;
  InputArguments inputs;
  std::optional<std::string> output;
};

struct BenchCommand {
  ModelArguments model;
  InputArguments inputs;
  double seconds = 2;
  bool json = false;
  bool explain = false;
  bool profile = false;
  std::optional<std::string> trace;
};

struct OptimizeCommand {
  ModelArguments model;
  InputArguments inputs;
  std::string output;
  double tolerance = TuneOptions().tolerance;
};

struct ConvertCommand {
  ModelArguments model;
  std::string output;
};

struct LaunchCommand {
  int workers = 0;
  int restarts = 0;
  std::vector<std::string> program;  ///< With its arguments.
};

using Command = std::variant<HelpCommand, VersionCommand, InspectCommand, RunCommand, BenchCommand,
                             OptimizeCommand, ConvertCommand, LaunchCommand>;

/// A command line that is wrong whatever the files hold.
class UsageError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// What the command line asks for. It opens no file and does not load TensorFlow.
Command parse_arguments(int argc, const char* const* argv);

}  // namespace tenrill::cli
