// The forms that results take.
#pragma once

#include "apps/bench/results/results.hpp"

namespace texflow::bench {

void print_heading(const Results& results);
void print_row(const Results& results, const Row& row);
void print_summary(const Results& results);

std::string to_markdown(const Results& results);

/// A bar for each row's first ratio. Empty if no row has one.
std::string to_svg(const Results& results);

std::string to_json(const Results& results);
/// `origin` names the text in errors.
Results from_json(const std::string& text, const std::string& origin);

}  // namespace texflow::bench
