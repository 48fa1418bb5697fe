#include "data/traced.h"

#include <tenrill/ops/random.h>

#include <algorithm>

#include "core/aliasing.h"
#include "data/pass_state.h"
#include "function/call.h"
#include "graph/body.h"
#include "ops/stream.h"

namespace tenrill::data {
namespace {

TensorSpec item_seed_spec() { return {DType::int64, {2}}; }

bool is_shared_stream(const Tensor& tensor) {
  return tensor.dtype() == DType::resource && TensorKey(tensor) == TensorKey(ops::shared_stream());
}

bool is_stream(const Tensor& tensor) {
  const auto& variable = TensorAccess::state(tensor).variable;
  return is_shared_stream(tensor) ||
         (variable && variable->name == "generator" && variable->dtype == DType::int64 &&
          variable->shape == Shape{3});
}

bool does_more_than_draw(const FunctionState& function) {
  const auto writes = [](const proto::NodeDef& node) {
    const Op* op = find_op(node.op);
    return op != nullptr && op->effect == Effect::writes && node.op != "RngReadAndSkip";
  };
  return std::ranges::any_of(function.definition().node_def, writes) ||
         std::ranges::any_of(function.callees(),
                             [](const auto& callee) { return does_more_than_draw(*callee); });
}

std::vector<Tensor> arguments_for(FunctionBody& body, std::span<const TensorSpec> spec) {
  std::vector<Tensor> arguments;
  for (const auto& [dtype, shape] : spec) arguments.push_back(body.argument(dtype, shape));
  return arguments;
}

// What tells a stream's stand-in from the others. Drawing it moves a Generator on, so two functions
// that share one get different numbers.
std::int64_t stream_salt(const Tensor& stream) {
  if (is_shared_stream(stream)) return 0;
  return random::split(stream, 1).view<std::int64_t>()[0];
}

// A variable that lasts for one call, since a loop in the function must draw anew each time round.
Tensor stream_for_item(const Tensor& seed, std::int64_t salt) {
  const Tensor stream =
      ops::run("VarHandleOp", {},
               {{"dtype", DType::int64}, {"shape", Shape{3}}, {"shared_name", anonymous_resource}});
  const Tensor state = ops::run(
      "ConcatV2", {std::vector{ops::index_vector(ops::Ints{0}), seed}, ops::int32_scalar(0)});
  dispatch("AssignVariableOp", {stream, ops::run("BitwiseXor", {state, ops::first_state(salt)})});
  return stream;
}

void replace_streams(const Dataset& input, Traced& traced) {
  std::vector<std::int64_t> salts;
  salts.reserve(traced.captures.size());
  for (const Tensor& capture : traced.captures) {
    salts.push_back(is_stream(capture) ? stream_salt(capture) : 0);
  }
  FunctionBody body;
  const std::vector<Tensor> arguments = arguments_for(body, argument_spec(input, traced));
  const std::vector<Tensor> outputs = body.trace([&] {
    std::vector<Tensor> inputs(arguments.begin(), arguments.end() - 1);
    for (auto salt = salts.begin(); const Tensor& capture : traced.captures) {
      inputs.push_back(is_stream(capture) ? stream_for_item(arguments.back(), *salt) : capture);
      ++salt;
    }
    return call(traced.function, std::move(inputs));
  });
  traced.function = body.finish("seeded", arguments, outputs);
  traced.captures = body.captures();
}

}  // namespace

Traced trace_for(const Dataset& input, const detail::ItemFunction& function) {
  const ModeScope apart(nullptr, nullptr, nullptr);
  FunctionBody body;
  const std::vector<Tensor> arguments = arguments_for(body, input.spec());
  Item result;
  const std::vector<Tensor> outputs = body.trace([&] {
    result = function(Item(arguments, input.names()));
    if (result.size() == 0 || !std::ranges::all_of(result.tensors(), &Tensor::defined)) {
      fail("the function gave {}; expected one or more tensors",
           result.size() == 0 ? "no tensors" : "an undefined Tensor");
    }
    return after_effects(result.tensors());
  });
  Traced traced{body.finish("item", arguments, outputs), {}, {}, result.names()};
  for (const Tensor& tensor : result.tensors()) {
    traced.spec.push_back({tensor.dtype(), tensor.shape()});
  }
  for (const Tensor& capture : body.captures()) {
    traced.captures.push_back(protect(capture, InputUse::keeps));
  }
  traced.is_random = std::ranges::any_of(traced.captures, is_stream);
  traced.needs_seed = std::ranges::any_of(traced.captures, is_shared_stream);
  traced.changes_state = does_more_than_draw(state_of(traced.function));
  traced.is_light = body.is_light();
  if (traced.is_random) replace_streams(input, traced);
  return traced;
}

std::vector<TensorSpec> argument_spec(const Dataset& input, const Traced& traced) {
  std::vector<TensorSpec> spec = input.spec();
  if (traced.is_random) spec.push_back(item_seed_spec());
  return spec;
}

Tensor build_arguments(const Dataset& input, const Traced& traced, PassState& pass) {
  Tensor items = build(input, pass);
  if (!traced.is_random) return items;
  const std::uint64_t seed = mix_seeds(traced.needs_seed ? pass.stage_seed() : 0,
                                       static_cast<std::uint64_t>(pass.pass().number));
  const Tensor numbers = dataset_op("RandomDatasetV2",
                                    {ops::index_scalar(static_cast<std::int64_t>(seed)),
                                     ops::index_scalar(1), ops::run("DummySeedGenerator", {})},
                                    std::vector<TensorSpec>{{DType::int64, {}}},
                                    {{"rerandomize_each_iteration", true}});
  // One number has only 32 bits, which would give two items in 100,000 the same stream.
  const Tensor seeds = dataset_op(
      "BatchDatasetV2", {numbers, ops::index_scalar(2), ops::scalar(true, DType::boolean)},
      std::vector{item_seed_spec()});
  return dataset_op("ZipDataset", {std::vector{items, seeds}}, argument_spec(input, traced));
}

}  // namespace tenrill::data
