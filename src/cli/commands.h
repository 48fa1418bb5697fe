#pragma once

#include "cli/arguments.h"

namespace tenrill::cli {

/// Each carries out a command, and throws if it fails.
void execute(const InspectCommand& command);
void execute(const RunCommand& command);
void execute(const BenchCommand& command);
void execute(const OptimizeCommand& command);
void execute(const ConvertCommand& command);
void execute(const LaunchCommand& command);

}  // namespace tenrill::cli
