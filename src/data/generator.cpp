#include <tenrill/data/sources.h>

#include <algorithm>

#include "base/fail.h"
#include "data/reader.h"

namespace tenrill::data {
namespace {

Stage generator_stage(std::vector<TensorSpec> spec, const GeneratorOptions& options,
                      bool has_function) {
  return with_context("data::from_generator", [&] {
    if (!has_function) fail("the function is empty");
    if (spec.empty()) fail("the spec has no tensors; expected one or more");
    if (options.size.value_or(0) < 0) fail("the size is {}; expected 0 or more", *options.size);
    for (const auto& [dtype, shape] : spec) {
      if (dtype != DType::string && size_of(dtype) == 0) {
        fail(ErrorCode::unimplemented, "a generator cannot give {} tensors", to_string(dtype));
      }
    }
    Stage stage;
    stage.names = Item(std::vector<Tensor>(spec.size()), options.names).names();
    stage.spec = std::move(spec);
    stage.size = options.size;
    return stage;
  });
}

Item in_order_of(const Item& item, const std::vector<std::string>& names) {
  if (item.names().empty() || item.names() == names) return item;
  if (!std::ranges::is_permutation(item.names(), names)) {
    fail("got the names {}; expected those in .names: {}", quoted_list(item.names()),
         quoted_list(names));
  }
  std::vector<Tensor> tensors;
  tensors.reserve(names.size());
  for (const std::string& name : names) tensors.push_back(item.at(name));
  return tensors;
}

Reader checked_generator(ItemGenerator generator, const Stage& stage) {
  if (!generator) fail("data::from_generator: the function that was made is empty");
  return [generator = std::move(generator), stage, count = std::int64_t{0}]() mutable {
    std::optional<Item> item = generator();
    const auto context = [&] { return fmt::format("data::from_generator: item {}", count); };
    with_context(context, [&] {
      if (stage.size && item.has_value() != (count < *stage.size)) {
        fail("the generator {}, but .size is {}", item ? "goes on" : "has ended", *stage.size);
      }
      if (!item) return;
      item = in_order_of(*item, stage.names);
      require_fit(*item, stage.spec);
    });
    ++count;
    return item;
  };
}

}  // namespace

Dataset from_generator(std::vector<TensorSpec> spec, ItemGenerator generator,
                       const GeneratorOptions& options) {
  const Stage stage = generator_stage(std::move(spec), options, generator != nullptr);
  return read_items(stage, [stage, generator = std::move(generator)](const Opening& /*any*/) {
    return checked_generator(generator, stage);
  });
}

Dataset from_generator(std::vector<TensorSpec> spec,
                       std::function<ItemGenerator(const Pass&)> start,
                       const GeneratorOptions& options) {
  Stage stage = generator_stage(std::move(spec), options, start != nullptr);
  make_random(stage, true);
  return read_items(stage, [stage, start = std::move(start)](const Opening& opening) {
    const auto number = static_cast<std::uint64_t>(opening.pass.number);
    const std::uint64_t seed = mix_seeds(mix_seeds(opening.seed, number), opening.round);
    return checked_generator(start({opening.pass.number, static_cast<std::int64_t>(seed)}), stage);
  });
}

}  // namespace tenrill::data
