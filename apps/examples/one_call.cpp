// Usage: texflow-example-one-call INPUT OUTPUT
#include <iostream>
#include <texflow/texflow.hpp>

namespace tf = texflow;

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("give an input file and an output file");
  tf::set_log_handler([](tf::LogLevel level, std::string_view message) {
    if (level == tf::LogLevel::warning) std::cerr << message << '\n';
  });

  const tf::Image photo = tf::load(argv[1]);
  tf::save(argv[2], tf::apply(photo, tf::Gaussian({.sigma = 2})));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
