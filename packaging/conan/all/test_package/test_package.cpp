#include <iostream>

#include <mlr/lm.hpp>

int main() {
  std::cout << "mlr " << mlr::version << ": " << mlr::Formula("y~x").to_string() << '\n';
}
