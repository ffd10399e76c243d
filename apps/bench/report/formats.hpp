// The forms that a report takes.
#pragma once

#include "apps/bench/report/report.hpp"

namespace texflow::bench {

void print_heading(const Report& report);
void print_row(const Report& report, const Row& row);
void print_summary(const Report& report);

std::string to_markdown(const Report& report);

/// A bar for each row's first ratio. Empty if no row has one.
std::string to_svg(const Report& report);

std::string to_json(const Report& report);
/// `origin` names the text in errors.
Report from_json(const std::string& text, const std::string& origin);

}  // namespace texflow::bench
