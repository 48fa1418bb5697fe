#include "c/shared_case.h"

#define MOST 16
#define TRY(call) \
  if (error == NULL) error = (call)

tenrill_error* run_case(const char* folder, const char* name, const char* from, const char* to) {
  tenrill_error* error = NULL;
  tenrill_model* model = NULL;
  tenrill_signature* signature = NULL;
  tenrill_list* arrays = NULL;
  const tenrill_info* infos = NULL;
  tenrill_value inputs[MOST] = {{0}};
  tenrill_value named[MOST];
  tenrill_tensor* outputs[MOST] = {NULL};
  size_t given = 0;
  size_t count = 0;

  TRY(tenrill_model_load(folder, TENRILL_NO_VALUES, &model));
  TRY(tenrill_model_signature(model, name, &signature));
  tenrill_release(model);
  TRY(tenrill_signature_outputs(signature, &infos, &count));
  TRY(tenrill_load_npz(from, &arrays));
  TRY(tenrill_list_size(arrays, &given));
  if (given > MOST || count > MOST) return tenrill_error_new(TENRILL_OUT_OF_RANGE, "too many");
  for (size_t i = 0; i < given; ++i) TRY(tenrill_list_get(arrays, i, &inputs[i]));
  TRY(tenrill_signature_call(signature, (tenrill_values){inputs, given}, outputs, count));
  for (size_t i = 0; i < count; ++i) named[i] = tenrill_handle_value(infos[i].name, outputs[i]);
  TRY(tenrill_save_npz(to, (tenrill_values){named, count}));

  for (size_t i = 0; i < MOST; ++i) {
    tenrill_release(inputs[i].data.handle);
    tenrill_release(outputs[i]);
  }
  tenrill_release(arrays);
  tenrill_release(signature);
  return error;
}
