#pragma once

#include <tenrill/autodiff/gradient.h>
#include <tenrill/base/export.h>

#include <initializer_list>
#include <memory>
#include <vector>

namespace tenrill {

/// Options of a GradientTape.
struct TapeOptions {
  /// Keep the record after a gradient, and go on recording, so that there can be another.
  bool persistent = false;
  /// Watch every trainable variable that is read.
  bool watch_variables = true;
};

namespace detail {
class Tape;
}  // namespace detail

/// Records this thread's ops on what it watches, from its construction on, to differentiate them.
/// It works eagerly, inside `jit` and under a GraphScope. For a second derivative, open one tape
/// and then another, and take the gradient of the later one first.
class TENRILL_API GradientTape {
 public:
  /// While it lives, a tape records nothing.
  class TENRILL_API Pause {
   public:
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    /// The tape records again.
    ~Pause();

   private:
    friend class GradientTape;
    explicit Pause(std::shared_ptr<detail::Tape> tape);

    std::shared_ptr<detail::Tape> tape_;
  };

  /// Starts recording.
  explicit GradientTape(const TapeOptions& options = {});
  GradientTape(const GradientTape&) = delete;
  GradientTape& operator=(const GradientTape&) = delete;
  /// Stops, and frees the tensors that the record kept.
  ~GradientTape();

  /// Records what is computed from it from now on. Throws unless it has floats or complex numbers.
  void watch(const GradientSource& source);
  /// The variables that it has watched, in the order of their first use.
  [[nodiscard]] std::vector<Variable> watched_variables() const;

  /// Stops recording for as long as the result is kept.
  [[nodiscard]] Pause pause();
  /// Stops recording for good. Gradients can still be taken.
  void stop();

  /// The gradient of the sum of the targets' elements, with the dtype and shape of the source. It
  /// uses up a tape that is not persistent. Throws for a source that was not watched, and for an op
  /// on the way that has no rule.
  Tensor gradient(const GradientTargets& targets, const GradientSource& source,
                  const GradientOptions& options = {});
  /// As above, for each source.
  std::vector<Tensor> gradient(const GradientTargets& targets, const GradientSources& sources,
                               const GradientOptions& options = {});
  /// As above, for sources in braces.
  std::vector<Tensor> gradient(const GradientTargets& targets,
                               std::initializer_list<GradientSource> sources,
                               const GradientOptions& options = {}) {
    return gradient(targets, GradientSources(sources), options);
  }
  /// As `gradient`, but leaves those sparse that are. No index repeats.
  std::vector<Gradient> sparse_gradient(const GradientTargets& targets,
                                        const GradientSources& sources,
                                        const GradientOptions& options = {});

  /// The gradient of each element of the target, in the target's shape and then the source's. It
  /// takes a backward pass for each, and uses up a tape that is not persistent.
  Tensor jacobian(const Tensor& target, const GradientSource& source,
                  const DerivativeOptions& options = {});

 private:
  std::shared_ptr<detail::Tape> tape_;
};

}  // namespace tenrill
