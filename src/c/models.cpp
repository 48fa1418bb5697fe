#include <algorithm>

#include "base/scratch.h"
#include "c/values.h"
#include "serve/call_into.h"

namespace tenrill::c {
namespace {

std::vector<tenrill_info> infos_of(const std::vector<TensorInfo>& tensors) {
  std::vector<tenrill_info> infos;
  infos.reserve(tensors.size());
  for (const TensorInfo& tensor : tensors) {
    infos.push_back({tensor.name.c_str(), shape_view(tensor.shape),
                     static_cast<tenrill_dtype>(tensor.dtype),
                     tensor.optional ? std::uint32_t{TENRILL_IS_OPTIONAL} : 0});
  }
  return infos;
}

struct KnownSignature {
  explicit KnownSignature(const Signature& given)
      : signature(given), inputs(infos_of(given.inputs())), outputs(infos_of(given.outputs())) {
    for (tenrill_info& input : inputs) {
      if (given.copies_input(input.name)) input.flags |= TENRILL_IS_COPIED;
    }
  }

  Signature signature;
  std::vector<tenrill_info> inputs;
  std::vector<tenrill_info> outputs;
};

ModelOptions model_options(tenrill_values values) {
  Arguments given(values);
  ModelOptions options;
  given.option("tags", options.tags);
  given.option("feeds", options.feeds);
  given.option("fetches", options.fetches);
  given.option("optimize", options.optimize);
  given.option("refuse_io", options.refuse_io);
  options.session = session_options(given);
  given.finish();
  return options;
}

const tenrill_info* counted(const std::vector<tenrill_info>& infos, std::size_t* count) {
  need(count, "count") = infos.size();
  return infos.data();
}

}  // namespace

TENRILL_HANDLE(tenrill_model, Model);
TENRILL_HANDLE(tenrill_signature, KnownSignature);

extern "C" {

tenrill_error* tenrill_model_load(const char* path, tenrill_values options, tenrill_model** model) {
  return give(__func__, model,
              [&] { return Model::load(need_text(path, "path"), model_options(options)); });
}

tenrill_error* tenrill_model_from_bytes(tenrill_bytes graph_def, tenrill_values options,
                                        tenrill_model** model) {
  return give(__func__, model,
              [&] { return Model::from_bytes(view(graph_def), model_options(options)); });
}

tenrill_error* tenrill_model_signatures(tenrill_model* model, tenrill_list** names) {
  return give(__func__, names, [&] {
    List list;
    for (const Signature& signature : get(model)->signatures())
      list.entries.push_back({"", signature.name()});
    return list;
  });
}

tenrill_error* tenrill_model_signature(tenrill_model* model, const char* name,
                                       tenrill_signature** signature) {
  return give(__func__, signature, [&] {
    return name == nullptr ? get(model)->signature() : get(model)->signature(name);
  });
}

tenrill_error* tenrill_model_run(tenrill_model* model, tenrill_values feeds, tenrill_values fetches,
                                 tenrill_values targets, tenrill_list** results) {
  return give(__func__, results, [&] {
    const std::vector<std::string> names = each<std::string>(fetches);
    const TensorMap fetched =
        get(model)->run(named_tensors(view(feeds)), names, each<std::string>(targets));
    List list;
    for (const std::string& name : names)
      list.entries.push_back({name, content_of(fetched.at(name))});
    return list;
  });
}

tenrill_error* tenrill_model_warmup(tenrill_model* model, tenrill_values inputs) {
  return guard(__func__, [&] {
    inputs.count == 0 ? get(model)->warmup() : get(model)->warmup(named_tensors(view(inputs)));
  });
}

tenrill_error* tenrill_signature_name(tenrill_signature* signature, const char** name) {
  return give(__func__, name, [&] { return get(signature)->signature.name().c_str(); });
}

tenrill_error* tenrill_signature_inputs(tenrill_signature* signature, const tenrill_info** inputs,
                                        size_t* count) {
  return give(__func__, inputs, [&] { return counted(get(signature)->inputs, count); });
}

tenrill_error* tenrill_signature_outputs(tenrill_signature* signature, const tenrill_info** outputs,
                                         size_t* count) {
  return give(__func__, outputs, [&] { return counted(get(signature)->outputs, count); });
}

tenrill_error* tenrill_signature_call(tenrill_signature* signature, tenrill_values inputs,
                                      tenrill_tensor** outputs, size_t count) {
  return guard(__func__, [&] {
    if (count > 0) std::fill_n(&need(outputs, "outputs"), count, nullptr);
    const auto known = get(signature);
    if (count != known->outputs.size())
      fail("`count` is {}, but the signature has {} outputs", count, known->outputs.size());
    const Values given = view(inputs);
    const Scratch<detail::NamedInput> named(given.size());
    for (std::size_t i = 0; i < given.size(); ++i) {
      const char* name = given[i].name;
      if (name == nullptr && given.size() > 1) fail("input {} has no name", i + 1);
      if (name == nullptr) name = detail::only_input(known->signature).name.c_str();
      named[i] = {name, with_context(name, [&] { return from<Tensor>(given[i]); })};
    }
    const Scratch<Tensor> results(count);
    detail::call_into(known->signature, named, results);
    try {
      for (std::size_t i = 0; i < count; ++i)
        outputs[i] = make<tenrill_tensor>(std::move(results[i]));
    } catch (...) {
      for (std::size_t i = 0; i < count; ++i) close_handle(std::exchange(outputs[i], nullptr));
      throw;
    }
  });
}

}  // extern "C"
}  // namespace tenrill::c
