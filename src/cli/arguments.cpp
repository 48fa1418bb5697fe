// The only source that includes CLI11, which is slow to compile.

#include "cli/arguments.h"

#include <fmt/format.h>
#include <tenrill/base/limits.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <chrono>
#include <functional>
#include <span>

namespace tenrill::cli {
namespace {

constexpr const char* model_help = "A SavedModel's folder, a .keras or .h5 file, or a frozen graph";

constexpr const char* main_footer = R"(`tenrill COMMAND --help` lists a command's options.
The exit status is 0 on success, 1 on an error and 2 on a usage error.
TENRILL_LIBTENSORFLOW names the libtensorflow to use.)";

constexpr const char* run_footer =
    R"(A VALUE is an .npy file, a number, a list or, for a string input, any text.
NAME= can be left out when the model has one input.

Examples:
  tenrill run model --inputs in.npz --output out.npz
  tenrill run model --input image=cat.npy --input 'box=[[0, 0.5, 1, 1]]'
  tenrill run model --signature predict --input 'some text'
  tenrill run model --input 'words=["one", "two"]'
  tenrill run graph.pb --target init --input x=2 --fetch y:0)";

constexpr const char* bench_footer = R"(Given no inputs, it makes some up and says so.

Examples:
  tenrill bench model
  tenrill bench model --signature predict --inputs in.npz --json
  tenrill bench model --explain --profile --trace trace.json)";

constexpr const char* optimize_footer =
    R"(Each candidate has to give the original's answers on the inputs, which should be
like those in use. Given none, it makes some up and says so.

Example:
  tenrill optimize model --inputs in.npz fast_model)";

constexpr const char* convert_footer = R"(Examples:
  tenrill convert model.keras model
  tenrill convert model frozen.pb)";

constexpr const char* launch_footer =
    R"(Each worker gets a TF_CONFIG with free ports on 127.0.0.1. When one fails, or on
Ctrl-C, all are stopped.

Example:
  tenrill launch -n 4 -- ./train --epochs 10)";

using Store = std::function<void(const std::string&)>;

CLI::Option* add_value(CLI::App& app, const std::string& flag, const std::string& type,
                       const Store& store, const std::string& help) {
  return app.add_option(flag, CLI::callback_t(), help)->type_name(type)->each(store);
}

CLI::Option* add_optional(CLI::App& app, const std::string& flag, const std::string& type,
                          std::optional<std::string>& value, const std::string& help) {
  return add_value(app, flag, type, [&value](const std::string& text) { value = text; }, help);
}

// An option bound to a vector would split "[1,2]" at its commas and swallow the model's path.
CLI::Option* add_repeated(CLI::App& app, const std::string& flag, const std::string& type,
                          std::vector<std::string>& values, const std::string& help) {
  const auto append = [&values](const std::string& text) { values.push_back(text); };
  return add_value(app, flag, type, append, help)->take_all();
}

double parse_seconds(const std::string& text) {
  constexpr double one_day = 86400;
  double seconds = 0;
  if (!CLI::detail::lexical_cast(text, seconds) || !(seconds > 0 && seconds <= one_day)) {
    throw CLI::ValidationError(
        fmt::format("\"{}\" is not a number of seconds above 0 and up to {}", text, one_day));
  }
  return seconds;
}

int parse_threads(const std::string& text) {
  int threads = 0;
  if (!CLI::detail::lexical_cast(text, threads) || threads < 1 || threads > limits::max_threads) {
    throw CLI::ValidationError(
        fmt::format("\"{}\" is not a whole number from 1 to {}", text, limits::max_threads));
  }
  return threads;
}

void add_session_options(CLI::App& app, SessionOptions& session) {
  const auto set_threads = [&session](const std::string& text) {
    session.intra_op_threads = session.inter_op_threads = parse_threads(text);
  };
  const auto set_timeout = [&session](const std::string& text) {
    const std::chrono::duration<double> seconds(parse_seconds(text));
    session.timeout = std::chrono::ceil<std::chrono::milliseconds>(seconds);
  };
  add_value(app, "--threads", "N", set_threads,
            "Threads within and across ops (default: chosen from the graph)");
  app.add_option("--device", session.device, "Where to run: cpu, gpu or gpu:1")->type_name("NAME");
  add_value(app, "--timeout", "SECONDS", set_timeout, "Cancel a call that takes longer");
}

CLI::Option* add_tags(CLI::App& app, std::vector<std::string>& tags) {
  return add_repeated(app, "--tags", "A,B", tags, "Which graph of a SavedModel (default: serve)")
      ->delimiter(',');
}

void add_refuse_io(CLI::App& app, ModelArguments& model) {
  app.add_flag("--refuse-io", model.refuse_io, "Refuse a model that touches files or the network");
}

void add_model_options(CLI::App& app, ModelArguments& model, InputArguments& inputs) {
  app.add_option("MODEL", model.path, model_help)->type_name("")->required();
  CLI::Option* signature = add_optional(app, "--signature", "NAME", model.signature,
                                        "The signature to call (default: serving_default)");
  add_tags(app, model.tags);
  add_optional(app, "--inputs", "FILE.npz", inputs.archive, "Inputs from a file, by name");
  add_repeated(app, "--input", "[NAME=]VALUE", inputs.values,
               "One input; repeatable, and overrides --inputs");
  add_repeated(app, "--fetch", "TENSOR", model.fetches, "A graph tensor to compute; repeatable")
      ->excludes(signature);
  add_session_options(app, model.session);
  add_refuse_io(app, model);
}

void add_call_options(CLI::App& app, ModelArguments& model, InputArguments& inputs) {
  add_model_options(app, model, inputs);
  add_repeated(app, "--target", "OP", model.targets,
               "A graph op to run first; repeatable, in order")
      ->excludes("--signature");
  app.add_flag("--no-optimize", model.as_saved, "Run the graph as it was saved");
}

CLI::App* add_inspect(CLI::App& parent, InspectCommand& command) {
  CLI::App* app =
      parent.add_subcommand("inspect", "Show what a model takes and gives, and C++ that calls it");
  app->add_option("MODEL", command.path, model_help)->type_name("")->required();
  CLI::Option* json = app->add_flag("--json", command.json, "Print JSON");
  CLI::Option* graph =
      app->add_flag("--graph", command.graph, "Print the graph in Graphviz's DOT language")
          ->excludes(json);
  add_tags(*app, command.tags)->needs(graph);
  return app;
}

CLI::App* add_run(CLI::App& parent, RunCommand& command) {
  CLI::App* app = parent.add_subcommand("run", "Call a model once, and print or save the results");
  add_call_options(*app, command.model, command.inputs);
  const auto set_output = [&command](const std::string& path) {
    if (path.ends_with(".npy")) throw CLI::ValidationError("it writes an .npz file, not an .npy");
    command.output = path;
  };
  add_value(*app, "--output", "FILE.npz", set_output, "Save the results instead of printing them");
  return app->footer(run_footer);
}

CLI::App* add_bench(CLI::App& parent, BenchCommand& command) {
  CLI::App* app = parent.add_subcommand("bench", "Measure a model's load time, latency and memory");
  add_call_options(*app, command.model, command.inputs);
  app->get_option("--target")->needs("--fetch");
  const auto set_seconds = [&command](const std::string& text) {
    command.seconds = parse_seconds(text);
  };
  add_value(*app, "--seconds", "SECONDS", set_seconds,
            fmt::format("How long to keep calling (default: {})", command.seconds));
  app->add_flag("--json", command.json, "Print JSON");
  app->add_flag("--explain", command.explain, "Say what was done to make it fast, and why");
  app->add_flag("--profile", command.profile, "List the time of one call by op")
      ->excludes("--target");
  add_optional(*app, "--trace", "FILE.json", command.trace, "Write a Chrome trace of one call")
      ->excludes("--target");
  return app->footer(bench_footer);
}

CLI::App* add_optimize(CLI::App& parent, OptimizeCommand& command) {
  CLI::App* app = parent.add_subcommand(
      "optimize", "Find the fastest way to run a model here, and save it as a SavedModel");
  add_model_options(*app, command.model, command.inputs);
  app->add_option("OUT", command.output, "The folder to write")->type_name("")->required();
  app->add_option("--tolerance", command.tolerance,
                  "How far a float may be from the original's (default: 1e-4)")
      ->type_name("NUMBER");
  return app->footer(optimize_footer);
}

CLI::App* add_convert(CLI::App& parent, ConvertCommand& command) {
  CLI::App* app = parent.add_subcommand(
      "convert", "Make a SavedModel of a Keras file, or a frozen graph of either");
  app->add_option("IN", command.model.path, "A .keras or .h5 file, or a SavedModel's folder")
      ->type_name("")
      ->required();
  app->add_option("OUT", command.output, "A folder, or for a frozen graph a file that ends in .pb")
      ->type_name("")
      ->required();
  add_optional(*app, "--signature", "NAME", command.model.signature,
               "The signature to freeze (default: serving_default)");
  add_tags(*app, command.model.tags);
  add_refuse_io(*app, command.model);
  return app->footer(convert_footer);
}

CLI::App* add_launch(CLI::App& parent, LaunchCommand& command) {
  constexpr int most_workers = 256;
  constexpr int most_restarts = 1'000'000;
  CLI::App* app = parent.add_subcommand("launch", "Run a program as several workers of a cluster");
  app->add_option("-n,--workers", command.workers, "How many")
      ->check(CLI::Range(1, most_workers).description(""))
      ->type_name("N")
      ->required();
  app->add_option("--restarts", command.restarts,
                  "Start them all again after a failure, up to so often (default: 0)")
      ->check(CLI::Range(0, most_restarts).description(""))
      ->type_name("N");
  add_repeated(*app, "PROGRAM", "", command.program, "After --, with its arguments");
  return app->footer(launch_footer);
}

std::string with_pointer_to_help(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  return fmt::format("{}\nSee `tenrill {}--help`.", error.what(),
                     chosen.empty() ? "" : chosen[0]->get_name() + " ");
}

// For the scripts in packaging/completions: a line for each word, with a tab before its help.
std::string completions(const CLI::App& app, std::string_view command) {
  std::string lines;
  const CLI::App* chosen = command.empty() ? &app : nullptr;
  for (const CLI::App* each : app.get_subcommands({})) {
    if (command.empty())
      lines += fmt::format("{}\t{}\n", each->get_name(), each->get_description());
    if (each->get_name() == command) chosen = each;
  }
  if (chosen == nullptr) return lines;
  for (const CLI::Option* option : chosen->get_options()) {
    for (const std::string& name : option->get_lnames())
      lines += fmt::format("--{}\t{}\n", name, option->get_description());
  }
  return lines;
}

}  // namespace

Command parse_arguments(int argc, const char* const* argv) {
  CLI::App app(
      "Inspects, runs, times, optimises and converts TensorFlow models, and starts workers.",
      "tenrill");
  app.set_version_flag("--version", "", "Show the version, and the TensorFlow that it uses");
  app.require_subcommand(0, 1);
  InspectCommand inspect;
  RunCommand run;
  BenchCommand bench;
  OptimizeCommand optimize;
  ConvertCommand convert;
  LaunchCommand launch;
  const CLI::App* inspect_app = add_inspect(app, inspect);
  const CLI::App* run_app = add_run(app, run);
  const CLI::App* bench_app = add_bench(app, bench);
  const CLI::App* optimize_app = add_optimize(app, optimize);
  const CLI::App* convert_app = add_convert(app, convert);
  const CLI::App* launch_app = add_launch(app, launch);
  app.footer(main_footer);  // last, or the commands would inherit it
  if (argc > 1 && std::string_view(argv[1]) == "__complete")
    return HelpCommand{completions(app, argc > 2 ? argv[2] : "")};
  // The program's arguments are its own, whatever they look like.
  const std::span words(argv, static_cast<std::size_t>(argc));
  const bool launches = argc > 1 && std::string_view(argv[1]) == "launch";
  const auto own_end = launches ? std::ranges::find(words, std::string_view("--")) : words.end();
  try {
    app.parse(static_cast<int>(own_end - words.begin()), argv);
  } catch (const CLI::CallForHelp&) {
    return HelpCommand{app.help()};
  } catch (const CLI::CallForVersion&) {
    return VersionCommand{};
  } catch (const CLI::ParseError& error) {
    throw UsageError(with_pointer_to_help(app, error));
  }
  if (inspect_app->parsed()) return inspect;
  if (run_app->parsed()) return run;
  if (bench_app->parsed()) return bench;
  if (optimize_app->parsed()) return optimize;
  if (convert_app->parsed()) {
    if (!convert.output.ends_with(".pb") &&
        (convert.model.signature || !convert.model.tags.empty()))
      throw UsageError("--signature and --tags are for a frozen graph, whose name ends in .pb");
    return convert;
  }
  if (launch_app->parsed()) {
    if (!launch.program.empty() || words.end() - own_end < 2)
      throw UsageError("put the program after --.\nSee `tenrill launch --help`.");
    launch.program.assign(own_end + 1, words.end());
    return launch;
  }
  throw UsageError(
      "name a command: inspect, run, bench, optimize, convert or launch.\nSee `tenrill --help`.");
}

}  // namespace tenrill::cli
