#include "cli/sample.h"

#include <algorithm>

#include "base/fail.h"
#include "cli/console.h"
#include "cli/guesses.h"
#include "cli/inputs.h"
#include "cli/made_up.h"

namespace tenrill::cli {

bool has_inputs(const InputArguments& inputs) { return inputs.archive || !inputs.values.empty(); }

ModelArguments with_some_signature(const Model& model, ModelArguments arguments,
                                   const InputArguments& inputs) {
  const std::vector<Signature> all = model.signatures();
  const bool is_settled = arguments.signature || !arguments.fetches.empty() || all.size() < 2 ||
                          std::ranges::count(all, default_signature, &Signature::name) > 0;
  if (!is_settled && !has_inputs(inputs)) {
    arguments.signature = all.front().name();
    note(fmt::format("timing signature \"{}\". --signature chooses among {}.", *arguments.signature,
                     quoted_list(all, std::mem_fn(&Signature::name))));
  }
  return arguments;
}

TensorMap tried_inputs(const InputArguments& inputs, const Call& call,
                       const std::function<void(const TensorMap&)>& attempt) {
  for (InputMaker maker;;) {
    TensorMap tried = has_inputs(inputs) ? gather_inputs(inputs, call) : maker.make(call.inputs());
    try {
      attempt(tried);
      return tried;
    } catch (const Error& error) {
      if (has_inputs(inputs) || tried.empty()) throw;
      if (maker.learn_from(error)) continue;
      fail(error.code(), "{}\nThe inputs were made up. Give real ones with --inputs.",
           error.what());
    }
  }
}

}  // namespace tenrill::cli
