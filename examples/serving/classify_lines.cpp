// Prints the likeliest class of each line of its input.
//
// usage: classify_lines MODEL < TEXT
// The model takes a vector of strings, like the one that train_text exports.

#include <tenrill/tenrill.h>

#include <iostream>
#include <string>

namespace tr = tenrill;

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: classify_lines MODEL < TEXT\n";
    return 2;
  }
  const tr::Model model = tr::Model::load(argv[1]);
  for (std::string line; std::getline(std::cin, line);) {
    const tr::Tensor scores = model(tr::tensor({line})).only();
    std::cout << tr::argmax(scores).item<std::int64_t>() << '\t' << line << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << "classify_lines: " << error.what() << '\n';
  return 1;
}
