#include <tenrill/ops/random.h>

#include <limits>
#include <random>

#include "core/replica.h"
#include "core/thread_state.h"
#include "ops/along.h"
#include "ops/stream.h"

namespace tenrill {

// The seed is the key. As the counter, where Python puts a plain integer, the streams of nearby
// seeds would be the same numbers a few places apart.
Tensor ops::first_state(std::int64_t seed) { return index_vector(Ints{0, 0, seed}); }

std::int64_t ops::fresh_seed() {
  std::random_device device;
  return static_cast<std::int64_t>(std::uint64_t{device()} << 32 | device());
}

const Tensor& ops::shared_stream() {
  static const auto* const handle = [] {  // never freed: ops can run in static destructors
    const ModeScope eagerly(nullptr, nullptr, nullptr);
    auto* made = new Tensor(run("VarHandleOp", {}, {{"dtype", DType::int64}, {"shape", Shape{3}}}));
    dispatch("AssignVariableOp", {*made, first_state(fresh_seed())});
    return made;
  }();
  return *handle;
}

}  // namespace tenrill

namespace tenrill::random {

using namespace ops;

namespace {

constexpr std::int64_t best_for_the_device = 3;  // the algorithm

// Calls `draw` with a pair or a stream.
template <class Draw>
Tensor seeded(const char* name, const Seed& seed, Draw draw) {
  return with_context(name, [&] {
    const Tensor& given = seed.tensor();
    if (given.defined()) {
      const bool is_pair = (given.dtype() == DType::int32 || given.dtype() == DType::int64) &&
                           given.shape().is_compatible_with({2});
      require(is_pair || given.dtype() == DType::resource, given, "a seed of int32[2] or int64[2]");
      return draw(given);
    }
    try {
      return draw(shared_stream());
    } catch (const Error& error) {
      if (std::string_view(error.what()).find("constant in a Graph") == std::string_view::npos)
        throw;
      fail(error.code(),
           "a graph needs a seed, or every run would give the same numbers. Pass a Generator that "
           "was made in it, or a placeholder of int64[2] to feed random::next_seed().");
    }
  });
}

// Philox's key and counter for a draw of `sizes`, past which a stream moves on.
std::vector<Tensor> key_and_counter(const Tensor& seed, const Tensor& sizes) {
  if (seed.dtype() != DType::resource) return dispatch("StatelessRandomGetKeyCounter", {seed});
  constexpr std::int64_t philox = 1;
  // The replicas' copies of a stream stay equal, whatever each draws. Their keys differ.
  constexpr std::uint64_t more_than_any_draw = std::uint64_t{1} << 40;
  const Replica* replica = thread_state().replica;
  const Tensor count = replica != nullptr
                           ? scalar(more_than_any_draw, DType::uint64)
                           : convert(run("Prod", {sizes, index_scalar(0)}), DType::uint64);
  const Tensor state = run("Bitcast", {run("RngReadAndSkip", {seed, int32_scalar(philox), count})},
                           {{"type", DType::uint64}});
  Tensor key = slice_along(state, 0, 2, 1);
  if (replica != nullptr) {
    // In the upper half, so that one replica's stream is not that of the next seed.
    const Tensor offset = with_number("LeftShift", replica->index(), 32);
    key = run("BitwiseXor", {key, convert(offset, DType::uint64)});
  }
  return {key, slice_along(state, 0, 0, 2)};
}

// Runs an op whose inputs are the sizes, the generator's state, and `rest`.
Tensor generate(const char* op, const Tensor& sizes, const Tensor& seed,
                std::initializer_list<Operand> rest, const Attributes& attributes = {}) {
  const std::vector<Tensor> state = key_and_counter(seed, sizes);
  std::vector<Operand> inputs = {sizes, state[0], state[1], int32_scalar(best_for_the_device)};
  inputs.insert(inputs.end(), rest);
  return dispatch(op, inputs, attributes).front();
}

// For the draws that use up an unknown amount of a stream, and so get one of their own.
Tensor as_pair(const Tensor& seed) {
  if (seed.dtype() != DType::resource) return seed;
  return generate("StatelessRandomUniformFullIntV2", index_vector(Ints{2}), seed, {},
                  {{"dtype", DType::int64}});
}

Tensor shuffled(const Tensor& x, const Tensor& seed) {
  const std::vector<Tensor> state = key_and_counter(as_pair(seed), {});
  return run("StatelessShuffle", {x, state[0], state[1], int32_scalar(best_for_the_device)});
}

Tensor sizes_of(const Sizes& shape) {
  if (shape.tensor().defined()) return shape.tensor();
  static_cast<void>(shape.shape().num_elements());  // throws for sizes that no tensor can have
  return index_vector(shape.shape().dims());
}

void require_dtype(bool ok, DType dtype, const char* expected) {
  if (!ok) fail("got the dtype {}; expected {}", to_string(dtype), expected);
}

DType integer_dtype(const IntegerOptions& options) {
  require_dtype(options.dtype == DType::int32 || options.dtype == DType::int64, options.dtype,
                "int32 or int64");
  return options.dtype;
}

Tensor floats(const char* op, const Sizes& shape, DType dtype, const Tensor& seed) {
  require_dtype(is_floating(dtype), dtype, "a floating-point one. For integers, use randint.");
  return generate(op, sizes_of(shape), seed, {}, {{"dtype", dtype}});
}

Tensor bell(const char* name, const char* op, const Sizes& shape, const NormalOptions& options) {
  return seeded(name, options.seed, [&](const Tensor& seed) {
    const Tensor unit = floats(op, shape, options.dtype, seed);
    return with_number("AddV2", with_number("Mul", unit, options.stddev), options.mean);
  });
}

}  // namespace

Seed::Seed(std::int64_t first, std::int64_t second) : pair_(index_vector(Ints{first, second})) {}

void set_seed(std::int64_t seed) {
  dispatch("AssignVariableOp", {shared_stream(), first_state(seed)});
}

Tensor next_seed() { return seeded("random::next_seed", {}, as_pair); }

Tensor split(const Seed& seed, std::int64_t count) {
  return seeded("random::split", seed, [&](const Tensor& given) {
    const Tensor pair = as_pair(given);
    return generate("StatelessRandomUniformFullIntV2", sizes_of({count, 2}), pair, {},
                    {{"dtype", pair.dtype()}});
  });
}

Tensor uniform(const Sizes& shape, const UniformOptions& options) {
  return seeded("random::uniform", options.seed, [&](const Tensor& seed) {
    const Tensor unit = floats("StatelessRandomUniformV2", shape, options.dtype, seed);
    const Tensor width =
        with_number("Sub", options.maxval.to_tensor(options.dtype), options.minval);
    return with_number("AddV2", run("Mul", {unit, width}), options.minval);
  });
}

Tensor normal(const Sizes& shape, const NormalOptions& options) {
  return bell("random::normal", "StatelessRandomNormalV2", shape, options);
}

Tensor truncated_normal(const Sizes& shape, const NormalOptions& options) {
  return bell("random::truncated_normal", "StatelessTruncatedNormalV2", shape, options);
}

Tensor gamma(const Sizes& shape, const Value& alpha, const GammaOptions& options) {
  return seeded("random::gamma", options.seed, [&](const Tensor& seed) {
    const DType dtype = options.dtype;
    require_dtype(dtype == DType::float32 || dtype == DType::float64, dtype, "float32 or float64");
    const Tensor beta = options.beta.to_tensor(dtype);
    const Tensor alphas = with_number("AddV2", run("ZerosLike", {beta}), alpha);  // broadcast
    const Tensor unit =
        generate("StatelessRandomGammaV3", sizes_of(shape), as_pair(seed), {alphas});
    const double tiny = dtype == DType::float32 ? std::numeric_limits<float>::min()
                                                : std::numeric_limits<double>::min();
    return with_number("Maximum", run("RealDiv", {unit, beta}), tiny);
  });
}

Tensor randint(const Sizes& shape, const Value& low, const Value& high,
               const IntegerOptions& options) {
  return seeded("random::randint", options.seed, [&](const Tensor& seed) {
    const DType dtype = integer_dtype(options);
    return generate("StatelessRandomUniformIntV2", sizes_of(shape), seed,
                    {low.to_tensor(dtype), high.to_tensor(dtype)});
  });
}

Tensor bernoulli(const Sizes& shape, const Value& p, const SeedOptions& options) {
  return seeded("random::bernoulli", options.seed, [&](const Tensor& seed) {
    const DType dtype = p.is_number() ? DType::float32 : p.dtype();
    return with_number("Less", floats("StatelessRandomUniformV2", shape, dtype, seed), p);
  });
}

Tensor categorical(const Tensor& logits, std::int64_t count, const IntegerOptions& options) {
  return seeded("random::categorical", options.seed, [&](const Tensor& seed) {
    require(is_floating(logits.dtype()) && rank_of(logits) == 2, logits, "a floating-point matrix");
    return run("StatelessMultinomial", {logits, int32_scalar(count), as_pair(seed)},
               {{"output_dtype", integer_dtype(options)}});
  });
}

Tensor shuffle(const Tensor& x, const SeedOptions& options) {
  return seeded("random::shuffle", options.seed, [&](const Tensor& seed) {
    if (rank_of(x) == 0) return x;
    // The same order as shuffling `x` itself gives, but with a gradient.
    return gather_along(x, shuffled(positions(0, dim(x, 0)), seed), 0);
  });
}

Tensor permutation(std::int64_t n, const IntegerOptions& options) {
  return seeded("random::permutation", options.seed, [&](const Tensor& seed) {
    if (n < 0) fail("got {}; expected 0 or more", n);
    const DType dtype = integer_dtype(options);
    const Tensor numbers = run("Range", {scalar(0, dtype), scalar(n, dtype), scalar(1, dtype)});
    return shuffled(numbers, seed);
  });
}

}  // namespace tenrill::random
