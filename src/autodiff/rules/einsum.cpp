// Einsum, whose gradient is the same sum with the output in the place of an operand.

#include <string>

#include "autodiff/rules/rules.h"

namespace tenrill::rules {
namespace {

// A term has one character for each label, and this one for an ellipsis.
constexpr char ellipsis = '.';

bool has(const std::string& term, char label) { return term.find(label) != std::string::npos; }

// Those of the operands, and then the output's. An ellipsis that the output lacks has no axes.
std::vector<std::string> terms_of(const std::string& equation) {
  const bool keeps_ellipsis = has(equation.substr(equation.find("->")), ellipsis);
  std::vector<std::string> terms(1);
  for (const char c : equation) {
    if (c == ',' || c == '>') {
      terms.emplace_back();
    } else if (c == ellipsis ? keeps_ellipsis && !has(terms.back(), c) : c != '-') {
      terms.back() += c;
    }
  }
  return terms;
}

Tensor contract(std::vector<Tensor> operands, const std::string& from, const std::string& to) {
  std::string equation;
  for (const char c : from + "->" + to) equation.append(c == ellipsis ? 3 : 1, c);
  return run("Einsum", {std::move(operands)}, {{"equation", equation}});
}

std::int64_t ellipsis_rank(const std::string& term, const Tensor& x) {
  return has(term, ellipsis) ? rank_of(x) - std::ssize(term) + 1 : 0;
}

// The axis of the label at `place`. After an ellipsis it is counted from the end.
std::int64_t axis_at(const std::string& term, std::size_t place) {
  const auto axis = static_cast<std::int64_t>(place);
  return term.find(ellipsis) < place ? axis - std::ssize(term) : axis;
}

// `grad`, of the labels `term`, summed over what broadcasting added to the ellipsis of `x`.
Tensor without_broadcast(Tensor grad, const std::string& term, const Tensor& x) {
  const auto first = static_cast<std::int64_t>(term.find(ellipsis));
  const std::int64_t added = rank_of(grad) - rank_of(x);
  if (added > 0) grad = run("Sum", {grad, positions(first, first + added)});
  return ellipsis_rank(term, grad) > 0 ? summed_to(grad, x) : grad;
}

Tensor einsum_rule(Recorded op, std::size_t i) {
  const std::vector<std::string> terms = terms_of(text(op, "equation"));
  const Tensor& x = op.input(i);
  const std::string& own = terms[i];
  std::vector<Tensor> operands = {op.grad()};
  std::string from = terms.back();
  bool can_broadcast = false;
  if (op.inputs().size() == 2) {
    operands.push_back(conjugate(op.input(1 - i)));
    from += ',' + terms[1 - i];
    can_broadcast = ellipsis_rank(terms[1 - i], op.input(1 - i)) > 0;
  }
  // The kernel cannot sum over an ellipsis. It does put a label that repeats on a diagonal.
  const std::string to = has(from, ellipsis) && !has(own, ellipsis) ? ellipsis + own : own;

  // A label that only this operand has was summed out, and the gradient is the same all along it.
  std::string lone;
  Dims lone_sizes;
  for (std::size_t place = 0; place < own.size(); ++place) {
    if (has(from, own[place]) || has(lone, own[place])) continue;
    lone += own[place];
    lone_sizes.push_back(dim(x, axis_at(own, place)));
  }
  Tensor grad;
  if (lone.empty()) {
    grad = contract(std::move(operands), from, to);
  } else {
    std::string shared;
    for (const char label : to) {
      if (!has(lone, label) && !has(shared, label)) shared += label;
    }
    const Tensor ones = run("Fill", {dim_vector(lone_sizes), scalar(1, x.dtype())});
    grad = contract({contract(std::move(operands), from, shared), ones}, shared + ',' + lone, to);
  }
  return can_broadcast ? without_broadcast(grad, to, x) : grad;
}

constexpr Rule einsum_table[] = {{"Einsum", einsum_rule}};

}  // namespace

std::span<const Rule> einsum_rules() { return einsum_table; }

}  // namespace tenrill::rules
