#pragma once

#include <tenrill/c.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Calls a signature of a freshly loaded model on one `.npz` file, and saves its outputs as
/// another.
tenrill_error* run_case(const char* folder, const char* name, const char* from, const char* to);

#ifdef __cplusplus
}
#endif
