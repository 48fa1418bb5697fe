// Sending many tensors in a few collectives, each of which costs a round trip for each member.

#include <tenrill/ops/join.h>
#include <tenrill/ops/reshape.h>

#include <map>

#include "core/thread_state.h"
#include "distribute/collectives.h"
#include "ops/along.h"

namespace tenrill::distribute {
namespace {

struct Pack {
  std::vector<std::size_t> positions;
  std::size_t bytes = 0;
};

void average_pack(const Group& group, const Pack& pack, std::vector<Tensor>& tensors) {
  if (pack.positions.empty()) return;
  std::vector<Tensor> flat;
  ops::Dims counts;
  for (const std::size_t position : pack.positions) {
    flat.push_back(flatten(tensors[position]));
    counts.push_back(ops::product(ops::dims(tensors[position])));
  }
  const Tensor mean = group.weighted_mean(flat.size() == 1 ? flat.front() : concat(flat));
  flat = dispatch("SplitV", {mean, ops::dim_vector(counts), ops::int32_scalar(0)},
                  {{"num_split", counts.size()}});
  for (std::size_t i = 0; i < flat.size(); ++i) {
    Tensor& tensor = tensors[pack.positions[i]];
    tensor = ops::with_dims(flat[i], ops::dims(tensor));
  }
}

Gradient mean_of_sparse(const Group& group, const Gradient& gradient) {
  const Gradient own = gradient.coalesced();
  const Tensor share = group.share(own.values().dtype());
  const Tensor counts = group.stack(ops::dim(own.indices(), 0).tensor());
  const Tensor values = group.concatenate(ops::run("MulNoNan", {own.values(), share}), counts);
  return {values, group.concatenate(own.indices(), counts), own.rows()};
}

}  // namespace

std::vector<Tensor> weighted_means(const Group& group, const std::vector<Tensor>& tensors,
                                   std::size_t pack_bytes) {
  std::vector<Tensor> means = tensors;
  std::map<DType, Pack> packs;
  // The last layers' gradients are ready first, and can be sent while the others are computed.
  for (std::size_t position = tensors.size(); position-- > 0;) {
    const Tensor& x = tensors[position];
    if (!x.defined()) continue;
    ops::require(ops::is_floating(x.dtype()), x, "floats, of which a mean can be taken");
    if (group.size() == 1) continue;
    Pack& pack = packs[x.dtype()];
    pack.positions.push_back(position);
    if (x.shape().is_fully_defined()) pack.bytes += x.size() * size_of(x.dtype());
    if (pack.bytes >= pack_bytes) average_pack(group, std::exchange(pack, {}), means);
  }
  for (const auto& [dtype, pack] : packs) average_pack(group, pack, means);
  return means;
}

std::vector<Gradient> mean_gradients(const Group& group, const std::vector<Gradient>& gradients,
                                     std::size_t pack_bytes) {
  if (group.size() == 1) return gradients;
  const Unrecorded unrecorded;
  std::vector<Tensor> dense(gradients.size());
  for (std::size_t i = 0; i < gradients.size(); ++i) {
    if (!gradients[i].is_sparse()) dense[i] = gradients[i].values();
  }
  dense = weighted_means(group, dense, pack_bytes);
  std::vector<Gradient> means(dense.begin(), dense.end());
  for (std::size_t i = 0; i < gradients.size(); ++i) {
    if (gradients[i].is_sparse()) means[i] = mean_of_sparse(group, gradients[i]);
  }
  return means;
}

}  // namespace tenrill::distribute
