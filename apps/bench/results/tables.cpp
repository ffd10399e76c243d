// Results as a table, for the terminal and in Markdown.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "apps/bench/results/printing.hpp"

namespace texflow::bench {
namespace {

using Fields = std::vector<std::string>;

bool is_listed(const Results& results, const Measurement& measurement) {
  return std::ranges::find(results.columns, measurement.column) != results.columns.end();
}

std::string time_field(const Measurement* measurement) {
  if (!measurement) return "-";
  const Timing& time = measurement->time;
  if (time.median <= 0) return measurement->error.empty() ? "-" : "failed";
  if (!measurement->error.empty()) return fmt::format("{:.1f} wrong", time.median);
  if (time.min == time.max) return fmt::format("{:.1f}", time.median);
  return fmt::format("{:.1f} ±{:.0f}%", time.median, time.spread());
}

Fields heading_fields(const Results& results) {
  Fields fields{"row"};
  for (const std::string& column : results.columns) fields.push_back(column + " µs");
  for (const Ratio& ratio : results.ratios) fields.push_back(ratio.name());
  fields.emplace_back("routes");
  return fields;
}

Fields row_fields(const Results& results, const Row& row) {
  Fields fields{row.label};
  if (!row.note.empty()) {
    const auto all = notes(results);
    fields.front() += fmt::format(" [{}]", std::ranges::find(all, row.note) - all.begin() + 1);
  }
  Fields routes;
  for (const std::string& column : results.columns) {
    const Measurement* measurement = row.find(column);
    fields.push_back(time_field(measurement));
    if (measurement && !measurement->route.empty()) routes.push_back(measurement->route);
  }
  for (const Ratio& ratio : results.ratios) {
    const auto value = ratio.of(row);
    fields.push_back(!value              ? "-"
                     : ratio.counts(row) ? fmt::format("{:.2f}", *value)
                                         : fmt::format("({:.2f})", *value));
  }
  fields.push_back(fmt::format("{}", fmt::join(routes, "; ")));
  return fields;
}

/// The summary and the notes, a line each.
Fields closing_lines(const Results& results) {
  Fields lines = summary(results);
  int number = 0;
  for (const std::string& note : notes(results)) lines.push_back(fmt::format("[{}] {}", ++number, note));
  Fields caveats;
  for (const Row& row : results.rows) {
    for (const Measurement& measurement : row.measurements) {
      if (measurement.caveat.empty() || std::ranges::find(caveats, measurement.caveat) != caveats.end()) continue;
      caveats.push_back(measurement.caveat);
      lines.push_back("Ratios in brackets are left out of the means: " + measurement.caveat);
    }
  }
  return lines;
}

void print_fields(const Results& results, const Fields& fields) {
  const Fields headings = heading_fields(results);
  fmt::print("{:<33}", fields.front());
  for (std::size_t i = 1; i + 1 < fields.size(); ++i) {
    const std::size_t width = std::max<std::size_t>(headings[i].size(), i <= results.columns.size() ? 12 : 0);
    fmt::print(" {:>{}}", fields[i], width);
  }
  fmt::print("  {}\n", fields.back());
}

std::string markdown_text(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\|<>*_`[&").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

std::string markdown_line(Fields fields) {
  std::ranges::transform(fields, fields.begin(), markdown_text);
  return fmt::format("| {} |\n", fmt::join(fields, " | "));
}

}  // namespace

void print_heading(const Results& results) {
  fmt::print("{}\n{}\n{}\n\n", results.title, results.device, results.method);
  print_fields(results, heading_fields(results));
}

void print_row(const Results& results, const Row& row) {
  print_fields(results, row_fields(results, row));
  std::vector<Measurement> others;
  std::ranges::copy_if(row.measurements, std::back_inserter(others), [&](auto& m) { return !is_listed(results, m); });
  std::ranges::stable_sort(others, {}, [](const Measurement& m) { return std::pair(!m.error.empty(), m.time.median); });
  Fields parts;
  for (const Measurement& other : others) {
    parts.push_back(other.error.empty() ? fmt::format("{} {:.1f}", other.column, other.time.median)
                                        : other.column + " " + time_field(&other));
  }
  if (!parts.empty()) fmt::print("    {}\n", fmt::join(parts, " | "));
  constexpr std::size_t longest_error = 400;  // The JSON has all of a compiler's log.
  for (const Measurement& measurement : row.measurements) {
    if (measurement.error.empty()) continue;
    fmt::print("    ! {}: {}\n", measurement.column, measurement.error.substr(0, longest_error));
  }
  std::fflush(stdout);
}

void print_summary(const Results& results) { fmt::print("\n{}\n", fmt::join(closing_lines(results), "\n")); }

std::string to_markdown(const Results& results) {
  std::string text = markdown_text(results.device + ". " + results.method) + "\n\n";
  text += markdown_line(heading_fields(results)) + "|---|";
  for (std::size_t i = 0; i < results.columns.size() + results.ratios.size(); ++i) text += "--:|";
  text += "---|\n";
  for (const Row& row : results.rows) text += markdown_line(row_fields(results, row));
  text += '\n';
  for (const std::string& line : closing_lines(results)) text += "- " + markdown_text(line) + '\n';
  return text;
}

}  // namespace texflow::bench
