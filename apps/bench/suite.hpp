// A suite is one subcommand and one table. Each file in suites/ registers its own.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <texflow/types.hpp>
#include <vector>

#include "apps/bench/results/results.hpp"

namespace texflow::bench {

/// The flags that every suite takes.
struct Options {
  std::string device;             ///< Empty leaves the choice to the suite.
  std::vector<std::string> only;  ///< A row runs if its label holds any of these.
  std::optional<Storage> storage;
  std::string variant;
  std::string output;  ///< For a suite with `output_help`.
  bool tuned = false;
  bool variants = false;
  bool once = false;
  bool list = false;
  int jobs = 1;
  int first_draw = 0;  ///< For a suite that `draws`.
  int draws = 200;

  [[nodiscard]] bool selects(const std::string& label) const;
};

struct Suite {
  std::string name;
  std::string title;
  /// Fills in the results' heading and adds the rows.
  std::function<void(const Options&, Results&)> run;
  /// For a suite of many kernels: compiles one of several shares of them into the cache on disk.
  std::function<void(const Options&, int share, int shares)> compile{};
  std::string output_help{};  ///< Gives the suite the flag `--output`.
  bool draws = false;         ///< Its rows are random, and it has the flags `--first` and `--draws`.
};

std::vector<Suite>& suites();

/// At namespace scope, adds a suite to the program.
struct Registration {
  explicit Registration(Suite suite) { suites().push_back(std::move(suite)); }
};

}  // namespace texflow::bench
