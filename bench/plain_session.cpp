#include "plain_session.h"

#include <cstring>
#include <stdexcept>
#include <string>

#include "c_api.h"
#include "measure.h"

namespace tr = tenrill;

namespace bench {
namespace {

// device_count { "CPU": 1 } gpu_options { allow_growth: true } allow_soft_placement: true
constexpr std::string_view default_config =
    "\x0a\x07\x0a\x03\x43PU\x10\x01\x32\x02\x20\x01\x38\x01";

TF_Tensor* copy_of(const tr::Tensor& tensor) {
  const bool is_text = tensor.dtype() == tr::DType::string;
  const std::size_t bytes =
      tensor.size() * (is_text ? sizeof(TF_TString) : size_of(tensor.dtype()));
  TF_Tensor* copy =
      RUNTIME(TF_AllocateTensor)(static_cast<TF_DataType>(tensor.dtype()), tensor.shape().begin(),
                                 static_cast<int>(tensor.rank()), bytes);
  void* data = RUNTIME(TF_TensorData)(copy);
  if (!is_text) {
    std::memcpy(data, tensor.bytes().data(), bytes);
    return copy;
  }
  for (auto* element = static_cast<TF_TString*>(data); const auto text : tensor.strings()) {
    TF_TString_Init(element);
    TF_TString_AssignView(element++, text.data(), text.size());
  }
  return copy;
}

TF_Status* status() {
  thread_local const std::unique_ptr<TF_Status, void (*)(TF_Status*)> own(RUNTIME(TF_NewStatus)(),
                                                                          RUNTIME(TF_DeleteStatus));
  return own.get();
}

void check() {
  if (RUNTIME(TF_GetCode)(status()) != TF_OK)
    throw std::runtime_error(RUNTIME(TF_Message)(status()));
}

}  // namespace

PlainSession::PlainSession(const std::filesystem::path& folder, const tr::ModelInfo& info,
                           const tr::TensorMap& inputs)
    : graph_(RUNTIME(TF_NewGraph)()) {
  TF_SessionOptions* options = RUNTIME(TF_NewSessionOptions)();
  RUNTIME(TF_SetConfig)(options, default_config.data(), default_config.size(), status());
  check();
  const char* tag = "serve";
  session_ = RUNTIME(TF_LoadSessionFromSavedModel)(options, nullptr, folder.c_str(), &tag, 1,
                                                   graph_, nullptr, status());
  RUNTIME(TF_DeleteSessionOptions)(options);
  check();
  for (const tr::SignatureInfo& signature : info.graphs.at(0).signatures) {
    if (signature.name != "serving_default") continue;
    for (const tr::TensorInfo& input : signature.inputs) {
      feeds_.push_back(find(input));
      inputs_.push_back(copy_of(inputs.at(input.name)));
    }
    for (const tr::TensorInfo& output : signature.outputs) fetches_.push_back(find(output));
  }
  require(!fetches_.empty(), "a default signature");
}

PlainSession::~PlainSession() {
  for (TF_Tensor* input : inputs_) RUNTIME(TF_DeleteTensor)(input);
  RUNTIME(TF_DeleteSession)(session_, status());
  RUNTIME(TF_DeleteGraph)(graph_);
}

void PlainSession::run() const {
  thread_local std::vector<TF_Tensor*> outputs;
  outputs.resize(fetches_.size());
  RUNTIME(TF_SessionRun)(session_, nullptr, feeds_.data(), inputs_.data(),
                         static_cast<int>(feeds_.size()), fetches_.data(), outputs.data(),
                         static_cast<int>(fetches_.size()), nullptr, 0, nullptr, status());
  check();
  for (TF_Tensor* output : outputs) RUNTIME(TF_DeleteTensor)(output);
}

TF_Output PlainSession::find(const tr::TensorInfo& tensor) const {
  const std::size_t colon = tensor.graph_name.find(':');
  return {RUNTIME(TF_GraphOperationByName)(graph_, tensor.graph_name.substr(0, colon).c_str()),
          std::stoi(tensor.graph_name.substr(colon + 1))};
}

}  // namespace bench
