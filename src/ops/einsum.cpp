#include <tenrill/ops/products.h>

#include <algorithm>
#include <map>

#include "ops/along.h"
#include "ops/elementwise.h"
#include "ops/products.h"

namespace tenrill {

using namespace ops;

namespace {

// A term has one character for each label, and this one for an ellipsis. It sorts first.
constexpr char dots = '.';

struct Equation {
  std::vector<std::string> inputs;
  std::string output;
};

bool has(std::string_view term, char label) { return term.find(label) != std::string_view::npos; }

std::string parse_term(std::string_view text) {
  std::string term;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (text.substr(i, 3) == "..." && !has(term, dots)) {
      term += dots;
      i += 2;
    } else if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z')) {
      term += c;
    } else if (c != ' ') {
      fail("got the term \"{}\"; expected letters and at most one \"...\"", text);
    }
  }
  return term;
}

std::string spelled(std::string term) {
  if (const std::size_t at = term.find(dots); at != std::string::npos) term.insert(at, "..");
  return term;
}

Equation parse(std::string_view text) {
  Equation equation;
  const std::size_t arrow = text.find("->");
  const std::string_view left = text.substr(0, arrow);
  std::map<char, int> uses;
  for (std::size_t start = 0; start <= left.size();) {
    const std::size_t end = std::min(left.find(',', start), left.size());
    equation.inputs.push_back(parse_term(left.substr(start, end - start)));
    for (const char label : equation.inputs.back()) ++uses[label];
    start = end + 1;
  }
  if (arrow == std::string_view::npos) {
    for (const auto& [label, count] : uses) {
      if (count == 1 || label == dots) equation.output += label;
    }
    return equation;
  }
  equation.output = parse_term(text.substr(arrow + 2));
  if (!uses.contains(dots)) std::erase(equation.output, dots);
  for (const char label : equation.output) {
    if (!uses.contains(label)) fail("the output's '{}' is in no input", label);
    if (std::ranges::count(equation.output, label) > 1) fail("the output repeats '{}'", label);
  }
  return equation;
}

// Each named axis of an operand, with its label.
std::vector<std::pair<char, std::size_t>> named_axes(const std::string& term, const Tensor& x) {
  std::vector<std::pair<char, std::size_t>> axes;
  const std::size_t open = term.find(dots);
  for (std::size_t i = 0; i < term.size(); ++i) {
    if (i != open) axes.emplace_back(term[i], i < open ? i : x.rank() - (term.size() - i));
  }
  return axes;
}

void check_operands(const Equation& equation, const std::vector<Tensor>& operands) {
  if (operands.size() != equation.inputs.size()) {
    fail("got {} operands; expected {}", operands.size(), equation.inputs.size());
  }
  std::map<char, std::int64_t> sizes;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Tensor& x = operands[i];
    const std::string& term = equation.inputs[i];
    unify(operands[0], x);
    if (!x.shape().has_rank()) continue;
    const bool open = has(term, dots);
    const std::int64_t unnamed = rank_of(x) - std::ssize(term) + (open ? 1 : 0);
    if (unnamed < 0 || (unnamed > 0 && !open)) {
      fail("operand {} is {}, whose rank does not fit \"{}\"", i, describe(x), spelled(term));
    }
    if (unnamed > 0 && !has(equation.output, dots)) fail("the output needs a \"...\"");
    for (const auto& [label, axis] : named_axes(term, x)) {
      const std::int64_t size = x.shape().dims()[axis];
      if (size == Shape::unknown || size == 1) continue;
      if (sizes.emplace(label, size).first->second != size) {
        fail("'{}' has size {}, but size {} in operand {}", label, sizes[label], size, i);
      }
    }
  }
}

// The size of each label in one operand. The axes of a diagonal do not broadcast.
std::map<char, Dim> label_sizes(const std::string& term, const Tensor& x) {
  std::map<char, Dim> sizes;
  for (const auto& [label, axis] : named_axes(term, x)) {
    const Dim size = dim(x, static_cast<std::int64_t>(axis));
    const auto [entry, is_new] = sizes.emplace(label, size);
    if (is_new) continue;
    entry->second = agreed(entry->second, size,
                           fmt::format("the axes '{}' of {} differ in size", label, describe(x)));
  }
  return sizes;
}

// The kernel broadcasts only the axes of an ellipsis; NumPy, named ones too.
Tensor stretched(const Tensor& x, const std::string& term, const Tensor& other,
                 const std::string& other_term) {
  if (!x.shape().has_rank() || !other.shape().has_rank()) return x;
  const std::map<char, Dim> own = label_sizes(term, x);
  const std::map<char, Dim> others = label_sizes(other_term, other);
  Dims sizes = dims(x);
  bool may_grow = false;
  for (const auto& [label, axis] : named_axes(term, x)) {
    const Dim& size = own.at(label);
    const auto match = others.find(label);
    const bool stays =
        match == others.end() || match->second.is(1) || (size.known() && !size.is(1));
    sizes[axis] = stays ? size : broadcast_dims({size}, {match->second})[0];
    may_grow = may_grow || !stays;
  }
  return may_grow ? broadcast(x, sizes) : x;
}

// The labels of `term` that the output, or an input after the first `done`, still needs.
std::string still_needed(const std::string& term, const Equation& equation, std::size_t done) {
  std::string later = equation.output;
  for (std::size_t i = done; i < equation.inputs.size(); ++i) later += equation.inputs[i];
  std::string kept;
  for (const char label : term) {
    if (has(later, label) && !has(kept, label)) kept += label;
  }
  return kept;
}

// The kernel takes one or two operands.
Tensor evaluate(const Equation& equation, const std::vector<Tensor>& operands) {
  const auto step = [](std::vector<Tensor> inputs, const std::string& from, const std::string& to) {
    return run("Einsum", {std::move(inputs)}, {{"equation", from + "->" + spelled(to)}});
  };
  Tensor result = widened(multipliable(operands[0]));
  std::string term = equation.inputs[0];
  if (operands.size() == 1) return step({result}, spelled(term), equation.output);
  for (std::size_t i = 1; i < operands.size(); ++i) {
    const std::string& next = equation.inputs[i];
    std::string kept =
        i + 1 == operands.size() ? equation.output : still_needed(term + next, equation, i + 1);
    const Tensor right = widened(multipliable(operands[i]));
    result = step({stretched(result, term, right, next), stretched(right, next, result, term)},
                  spelled(term) + ',' + spelled(next), kept);
    term = std::move(kept);
  }
  return result;
}

}  // namespace

Tensor einsum(std::string_view equation, const std::vector<Tensor>& operands) {
  return with_context([&] { return fmt::format("einsum(\"{}\")", equation); },
                      [&] {
                        const Equation parsed = parse(equation);
                        check_operands(parsed, operands);
                        return convert(evaluate(parsed, operands), operands[0].dtype());
                      });
}

}  // namespace tenrill
