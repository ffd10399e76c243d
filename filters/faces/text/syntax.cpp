#include "filters/faces/text/syntax.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "filters/catalog/words.hpp"
#include "filters/faces/text/numbers.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/limits.hpp"

namespace texflow::text {
namespace {

std::size_t count_characters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues_character);
}

class Scanner {
 public:
  explicit Scanner(const Document& document) : document_(document), text_(document.text) {}

  std::vector<Statement> statements() {
    if (text_.find('\0') != std::string_view::npos) {
      fail(ErrorKind::invalid_argument, "{} is not text, or is UTF-16 without a byte order mark; save it as UTF-8",
           document_.name);
    }
    std::vector<Statement> all;
    for (skip_blanks(); at_ < text_.size(); skip_blanks()) {
      if (at_statement_end()) {
        skip_comment();
        if (at_ < text_.size()) ++at_;
      } else if (peek() == '@') {
        all.push_back(include());
      } else if (Word name = identifier(); lower_case(name.text) == "version") {
        if (!all.empty()) fail_at(document_, name, "the version must come before the first stage");
        version();
      } else {
        all.push_back(stage(std::move(name)));
      }
      if (all.size() > limits::distinct_stages) {
        fail(ErrorKind::limit, "{} is beyond the limit of {} stages", document_.name, limits::distinct_stages);
      }
    }
    return all;
  }

 private:
  [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\n'; }
  [[nodiscard]] bool at_any(std::string_view set) const { return set.find(peek()) != std::string_view::npos; }
  [[nodiscard]] bool at_statement_end() const { return at_any("|\r\n#"); }

  // Editors and web pages leave no-break spaces, zero-width spaces and byte order marks.
  [[nodiscard]] std::size_t blank_length() const {
    if (at_any(" \t\f\v")) return 1;
    for (const std::string_view blank : {std::string_view("\xC2\xA0"), {"\xE2\x80\x8B"}, {"\xEF\xBB\xBF"}}) {
      if (peek() == blank.front() && text_.substr(at_).starts_with(blank)) return blank.size();
    }
    return 0;
  }

  void skip_blanks() {
    while (const std::size_t length = blank_length()) at_ += length;
  }

  Word bare(std::string_view stops) {
    const std::size_t start = at_;
    while (!at_any("|\r\n") && !at_any(stops) && blank_length() == 0) ++at_;
    return {std::string(text_.substr(start, at_ - start)), start, at_ - start};
  }

  Word identifier() {
    Word word = bare("=");
    if (word.text.empty()) fail_at(document_, word, "expected a name before \"=\"");
    return word;
  }

  Word quoted() {
    Word word{"", at_++};
    for (; peek() != '"'; ++at_) {
      word.length = at_ - word.offset;
      if (at_any("\r\n")) fail_at(document_, word, "this quote is never closed");
      if (text_.substr(at_, 2) == "\\\"" || text_.substr(at_, 2) == "\\\\") ++at_;
      word.text += peek();
    }
    word.length = ++at_ - word.offset;
    return word;
  }

  // As Python and shells have them, with no escapes. A quote that nothing closes at a word's end is part of a name.
  std::optional<Word> single_quoted() {
    if (peek() != '\'') return std::nullopt;
    const std::size_t start = at_;
    at_ = std::min(text_.find_first_of("'\r\n", start + 1), text_.size());
    if (peek() == '\'') {
      ++at_;
      if (at_statement_end() || blank_length() > 0) {
        return Word{std::string(text_.substr(start + 1, at_ - start - 2)), start, at_ - start};
      }
    }
    at_ = start;
    return std::nullopt;
  }

  // A word, and those after it for as long as `belongs` says so.
  template <class Test>
  Word words(Test belongs) {
    if (peek() == '"') return quoted();
    if (auto word = single_quoted()) return *word;
    Word all = bare("");
    for (skip_blanks(); !at_statement_end(); skip_blanks()) {
      const Word next = bare("");
      if (!belongs(next.text)) {
        at_ = next.offset;
        break;
      }
      all.text += ' ' + next.text;
      all.length = at_ - all.offset;
    }
    return all;
  }

  // `1, 2, 1` and `640 x 480` are each one value.
  static bool continues_value(std::string_view word) {
    return in_ascii(word).find_first_not_of("0123456789+-.,;/eExX") == std::string::npos;
  }

  void skip_comment() {
    if (peek() == '#') at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
  }

  // Moves to the next line that holds anything, if that is a row of numbers. No statement starts as one does.
  bool to_next_row() {
    const std::size_t start = at_;
    for (skip_blanks(); at_ < text_.size() && at_any("\r\n#"); skip_blanks()) {
      skip_comment();
      if (at_ < text_.size()) ++at_;
    }
    const bool on_later_line = text_.substr(start, at_ - start).find_first_of("\r\n") != std::string_view::npos;
    if (on_later_line && (at_any("0123456789+-.;[(") || text_.substr(at_).starts_with(minus_sign))) return true;
    at_ = start;
    return false;
  }

  // Up to the matching bracket, over any number of lines, and without comments.
  Word bracketed() {
    Word word{"", at_};
    for (int open = 0; word.text.empty() || open > 0; ++at_) {
      skip_comment();
      if (at_ >= text_.size() || peek() == '|')
        fail_at(document_, {"", word.offset, 1}, "this bracket is never closed");
      open += at_any("[(") ? 1 : at_any("])") ? -1 : 0;
      word.text += peek();
    }
    word.length = at_ - word.offset;
    return word;
  }

  Word line_of_value() {
    const auto belongs = [&](std::string_view next) { return continues_value(next) && !before_equals(); };
    if (!at_any("[(")) return words(belongs);
    // A path may start with a bracket too.
    const std::size_t first = text_.find_first_not_of("[( \t\r\n", at_);
    const std::size_t end = text_.find_first_not_of("[]() \t0123456789+-.,;/eE", at_);
    const bool is_name = end < text_.size() && std::isalpha(static_cast<unsigned char>(text_[end])) != 0 &&
                         (end == first || (text_[end - 1] != ' ' && text_[end - 1] != '\t'));
    if (is_name) return words(belongs);
    Word word = bracketed();
    if (at_any(",;")) word.text += text_[at_++];
    return word;
  }

  Word value(const Word& key) {
    const std::size_t equals = at_++;
    skip_blanks();
    const bool apart = at_ > equals + 1;
    if (!at_any(apart ? "|\r\n#" : "|\r\n") || to_next_row()) {
      if (peek() == '"') return quoted();
      if (auto word = single_quoted()) return *word;
      Word word = line_of_value();
      if (!apart || (word.text.find('=') == std::string::npos && !before_equals())) {
        while (to_next_row()) word.text += '\n' + line_of_value().text;
        return word;
      }
    }
    fail_at(document_, key, fmt::format("{} has no value", in_quotes(key.text)));
  }

  bool before_equals() {
    skip_blanks();
    return peek() == '=';
  }

  Statement stage(Word name) {
    if (before_equals()) fail_at(document_, name, "a stage starts with its name, and its keys stay on its line");
    name.text = lower_case(name.text);
    Statement statement{false, std::move(name)};
    for (; !at_statement_end(); skip_blanks()) {
      Word key = identifier();
      if (!before_equals()) {
        const bool ends_path = !statement.settings.empty() && key.text.find_first_of("./") != std::string::npos;
        fail_at(document_, key,
                fmt::format("expected key=value, or \"|\" before a stage, not {}{}", in_quotes(key.text),
                            ends_path ? "; a value with spaces goes in straight quotes" : ""));
      }
      Word given = value(key);
      statement.settings.push_back({std::move(key), std::move(given)});
    }
    return statement;
  }

  void expect_statement_end() {
    skip_blanks();
    if (!at_statement_end()) fail_at(document_, bare(""), "expected \"|\" or a new line");
  }

  Statement include() {
    const Word sign{"@", at_++, 1};
    skip_blanks();
    if (at_statement_end()) fail_at(document_, sign, "expected a file or a ready pipeline after \"@\"");
    Word name = words([](std::string_view next) { return next.find('=') == std::string_view::npos; });
    expect_statement_end();
    return {true, std::move(name)};
  }

  void version() {
    if (before_equals()) ++at_;
    skip_blanks();
    const Word number = bare("");
    if (number.text != std::to_string(text_version)) {
      fail_at(document_, number, fmt::format("this texflow reads pipelines of version {}", text_version),
              ErrorKind::unsupported);
    }
    expect_statement_end();
  }

  const Document& document_;
  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<Statement> read_statements(const Document& document) { return Scanner(document).statements(); }

void fail_at(const Document& document, const Word& word, std::string_view message, ErrorKind kind) {
  constexpr std::size_t context = 60;
  std::string_view before = std::string_view(document.text).substr(0, word.offset);
  std::string_view after = std::string_view(document.text).substr(before.size());
  const auto line = 1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
  before.remove_prefix(before.find_last_of("\r\n") + 1);
  const std::size_t column = 1 + count_characters(before);

  if (before.size() > context) before.remove_prefix(before.size() - context);
  while (!before.empty() && continues_character(before.front())) before.remove_prefix(1);
  after = shortened(after.substr(0, after.find_first_of("\r\n")), context);

  std::string excerpt = fmt::format("{}{}", before, after);
  std::ranges::replace_if(
      excerpt, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  const std::size_t width = std::max<std::size_t>(1, count_characters(after.substr(0, word.length)));
  fail(kind, "{}:{}:{}: {}\n  {}\n  {}{}", document.name, line, column, message, excerpt,
       std::string(count_characters(before), ' '), std::string(width, '^'));
}

}  // namespace texflow::text
