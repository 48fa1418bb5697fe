#include "cli/inputs.h"

#include <tenrill/io/npy.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <functional>

#include "base/fail.h"
#include "cli/console.h"
#include "cli/conversion.h"
#include "cli/value.h"

namespace tenrill::cli {
namespace {

struct Assignment {
  TensorInfo input;
  std::string value;
};

std::string input_names(const Call& call) {
  return quoted_list(call.inputs(), std::mem_fn(&TensorInfo::name));
}

// The input that needs no name: the only one, or the only one that has no default.
const TensorInfo* sole_input(const Call& call) {
  const std::vector<TensorInfo>& all = call.inputs();
  const bool has_one =
      all.size() == 1 || std::ranges::count(all, false, &TensorInfo::optional) == 1;
  return has_one ? &*std::ranges::min_element(all, {}, &TensorInfo::optional) : nullptr;
}

bool looks_like_a_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char character) {
    return std::isalnum(character) != 0 || character == '_';
  });
}

// Text and paths can hold an "=" of their own.
bool can_be_a_whole_value(const std::string& argument, const TensorInfo& input) {
  const bool is_text = input.dtype == DType::string && !has_npy_ending(argument);
  return is_text || ::access(argument.c_str(), F_OK) == 0;
}

Assignment assign(const std::string& argument, const Call& call) {
  const TensorInfo* sole = sole_input(call);
  const std::size_t equals = argument.find('=');
  if (equals == std::string::npos) {
    if (sole != nullptr) return {*sole, argument};
    fail("--input {} needs a NAME= in front. The inputs are: {}.", excerpt(argument),
         input_names(call));
  }
  const std::string name = argument.substr(0, equals);
  if (const auto input = call.find_input(name)) return {*input, argument.substr(equals + 1)};
  if (sole == nullptr || !can_be_a_whole_value(argument, *sole)) {
    fail(ErrorCode::not_found, "no input {}. The inputs are: {}.", excerpt(name),
         input_names(call));
  }
  if (looks_like_a_name(name)) {
    note(fmt::format("no input is named {}, so all of {} is the value of \"{}\".", excerpt(name),
                     excerpt(argument), sole->name));
  }
  return {*sole, argument};
}

void add(TensorMap& inputs, const TensorInfo& input, const std::function<Tensor()>& read) {
  if (inputs.contains(input.name)) fail("input \"{}\" is given twice.", input.name);
  inputs.emplace(input.name, with_context(fmt::format("input \"{}\"", input.name), read));
}

// np.savez calls an array that was given no name "arr_0".
std::optional<TensorInfo> input_for_array(std::string_view name, const TensorMap& arrays,
                                          const Call& call) {
  if (auto input = call.find_input(name); input && call.expects(*input)) return input;
  const TensorInfo* sole = sole_input(call);
  if (sole != nullptr && name == "arr_0" && arrays.size() == 1) return *sole;
  return std::nullopt;
}

TensorMap read_archive(const std::string& path, const Call& call, const TensorMap& overrides) {
  if (has_npy_ending(path)) fail("{} holds one array; pass it with --input.", excerpt(path));
  const TensorMap arrays = load_npz(path);
  TensorMap inputs;
  std::vector<std::string_view> extra;
  for (const auto& array : arrays) {
    const std::optional<TensorInfo> input = input_for_array(array.first, arrays, call);
    if (!input) {
      extra.push_back(array.first);
    } else if (!overrides.contains(input->name)) {
      add(inputs, *input, [&] { return convert(array.second, input->dtype); });
    }
  }
  if (!extra.empty()) {
    note(fmt::format("ignored the arrays in \"{}\" that are not inputs: {}.", path,
                     quoted_list(extra)));
  }
  return inputs;
}

}  // namespace

TensorMap gather_inputs(const InputArguments& arguments, const Call& call) {
  TensorMap inputs;
  for (const std::string& argument : arguments.values) {
    const Assignment given = assign(argument, call);
    add(inputs, given.input, [&] { return read_value(given.value, given.input); });
  }
  if (arguments.archive) inputs.merge(read_archive(*arguments.archive, call, inputs));
  return inputs;
}

}  // namespace tenrill::cli
