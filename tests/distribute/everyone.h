#pragma once

#include <tenrill/tenrill.h>

#include "support/support.h"

// The suites whose names start with Everyone run in a lone process, and in each worker of a
// cluster.
namespace everyone {

/// That of the cluster in TF_CONFIG, on TEST_DEVICES devices; by default three in this process.
const tr::distribute::Strategy& strategy();

/// Whether TEST_SHARDED is set, so that each worker is to bring its own rows.
bool data_is_sharded();

/// This worker's rows, if it is to bring its own, or else all. The shards differ in size.
tr::Tensor own_rows(const tr::Tensor& x);

}  // namespace everyone
