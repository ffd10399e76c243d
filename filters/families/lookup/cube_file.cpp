#include "filters/families/lookup/cube_file.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <set>

#include "filters/catalog/words.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/system/encoding.hpp"
#include "runtime/system/files.hpp"

namespace texflow::lookup {
namespace {

/// Far above any colour, and far enough below a float's limit that differences and sums stay finite.
constexpr double largest_cube_number = 1e30;
constexpr double narrowest_domain = 1e-6;

class CubeReader {
 public:
  explicit CubeReader(std::string_view name) : name_(name) {}

  CubeFile read(std::string_view text) {
    while (true) {
      const auto end = std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) - text.begin();
      read_line(text.substr(0, end));
      text.remove_prefix(end);
      if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
      if (text.empty()) break;
      ++line_;
    }
    if (expected_rows() == 0) refuse("the file ends with no LUT_3D_SIZE or LUT_1D_SIZE");
    if (rows_ < expected_rows()) refuse("the file ends after {} of its {} rows", rows_, expected_rows());
    undo_video_range();
    return std::move(file_);
  }

 private:
  // Resolve marks tables whose black and white are video's, 64 and 940 of 1023. Pictures here have the full range.
  void undo_video_range() {
    const auto to_full = [](auto& value) { value = (1023 * value - 64) / (940 - 64); };
    if (seen_.contains("lut_in_video_range")) {
      Domain& first = (file_.curves.side > 0 ? file_.curves : file_.cube).domain;
      std::ranges::for_each(first.low, to_full);
      std::ranges::for_each(first.high, to_full);
    }
    if (seen_.contains("lut_out_video_range")) {
      std::ranges::for_each((file_.cube.side > 0 ? file_.cube : file_.curves).triples, to_full);
    }
  }

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
    fail(ErrorKind::file, "{}, line {}: {}", name_, line_, fmt::format(format, std::forward<Args>(args)...));
  }

  [[nodiscard]] int expected_rows() const {
    return file_.curves.side + file_.cube.side * file_.cube.side * file_.cube.side;
  }

  static std::string_view take_word(std::string_view& rest) {
    rest = text::trimmed(rest);
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
    rest.remove_prefix(word.size());
    return word;
  }

  static std::optional<double> number_in(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    return error == std::errc() && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
  }

  template <std::size_t count>
  [[nodiscard]] std::array<double, count> numbers(std::string_view rest, std::string_view what) const {
    std::array<double, count> values{};
    std::size_t found = 0;
    for (auto word = take_word(rest); !word.empty(); word = take_word(rest), ++found) {
      const auto value = number_in(word);
      if (!value || !(std::abs(*value) <= largest_cube_number)) {
        refuse("expected a number within {} of 0, not {}", largest_cube_number, text::in_quotes(word));
      }
      if (found < count) values[found] = *value;
    }
    if (found != count) refuse("{} takes {} number{}, not {}", what, count, count == 1 ? "" : "s", found);
    return values;
  }

  void read_line(std::string_view line) {
    line = line.substr(0, line.find('#'));
    std::string_view rest = line;
    const std::string_view first = take_word(rest);
    if (first.empty()) return;
    if (first.find_first_of("0123456789+-.") == 0 || number_in(first)) {
      read_row(line);
    } else {
      read_keyword(first, rest);
    }
  }

  void read_keyword(std::string_view word, std::string_view rest) {
    const std::string keyword = text::lower_case(word);
    if (keyword == "title") return;
    if (keyword == "lut_1d_size") {
      file_.curves.side = side(rest, word, longest_curve);
    } else if (keyword == "lut_3d_size") {
      file_.cube.side = side(rest, word, longest_cube_side);
    } else if (keyword == "domain_min" || keyword == "domain_max") {
      (keyword == "domain_min" ? domain_.low : domain_.high) = numbers<3>(rest, word);
      domain_line_ = line_;
    } else if (keyword == "lut_1d_input_range" || keyword == "lut_3d_input_range") {
      const auto [low, high] = numbers<2>(rest, word);
      Domain& domain = (keyword == "lut_1d_input_range" ? file_.curves : file_.cube).domain;
      domain = {{low, low, low}, {high, high, high}};
      check_domain(domain, line_);
    } else if (keyword == "lut_in_video_range" || keyword == "lut_out_video_range") {
      if (!text::trimmed(rest).empty()) refuse("{} takes no value", word);
    } else {
      refuse("{} is not a keyword that texflow can apply", text::in_quotes(word));
    }
    if (rows_ > 0) refuse("{} must come before the rows", word);
    if (!seen_.insert(keyword).second) refuse("{} is given twice", word);
  }

  [[nodiscard]] int side(std::string_view rest, std::string_view keyword, int longest) const {
    const double value = numbers<1>(rest, keyword).front();
    if (value < 2 || value > longest || value != std::floor(value)) {
      refuse("{} must be a whole number from 2 to {}, not {}", keyword, longest, value);
    }
    return static_cast<int>(value);
  }

  void check_domain(const Domain& domain, std::size_t line) {
    for (std::size_t c = 0; c < 3; ++c) {
      if (domain.high[c] - domain.low[c] >= narrowest_domain) continue;
      line_ = line;
      refuse("the domain must end above its start, but runs from {} to {}", domain.low[c], domain.high[c]);
    }
  }

  void read_row(std::string_view line) {
    if (expected_rows() == 0) refuse("LUT_3D_SIZE or LUT_1D_SIZE must come before the rows");
    if (rows_ == expected_rows()) refuse("there are more than the {} rows that the size calls for", rows_);
    if (rows_ == 0 && domain_line_ > 0) {
      check_domain(domain_, domain_line_);
      const bool has_curves = file_.curves.side > 0;
      Domain& first = (has_curves ? file_.curves : file_.cube).domain;
      if (seen_.contains(has_curves ? "lut_1d_input_range" : "lut_3d_input_range") && first != domain_) {
        line_ = domain_line_;
        refuse("the domain contradicts the input range");
      }
      first = domain_;
    }
    auto& triples = (rows_++ < file_.curves.side ? file_.curves : file_.cube).triples;
    for (const double value : numbers<3>(line, "a row")) triples.push_back(static_cast<float>(value));
  }

  std::string_view name_;
  std::size_t line_ = 1;
  int rows_ = 0;
  std::set<std::string> seen_;
  Domain domain_;  // From DOMAIN_MIN and DOMAIN_MAX, for whichever table comes first.
  std::size_t domain_line_ = 0;
  CubeFile file_;
};

}  // namespace

CubeFile parse_cube(std::string bytes, std::string_view name) {
  return CubeReader(name).read(decoded_text(std::move(bytes), name));
}

CubeFile read_cube(const std::filesystem::path& path) {
  constexpr std::size_t max_bytes = std::size_t{1} << 30;  // The largest cube, at 64 bytes a row.
  return parse_cube(read_file(path, max_bytes), path.string());
}

}  // namespace texflow::lookup
