#include "runtime/io/metadata/xmp.hpp"

#include <vector>

namespace texflow::io {
namespace {

/// Each step consumes some text, copies it unless it is unwanted, and returns false if it is malformed.
class XmpCopier {
 public:
  XmpCopier(std::string_view xmp, XmpFilter unwanted) : rest_(xmp), unwanted_(unwanted) {}

  std::optional<std::string> run() {
    while (!rest_.empty()) {
      if (!step()) return std::nullopt;
    }
    return open_.empty() ? std::optional(std::move(copy_)) : std::nullopt;
  }

 private:
  static constexpr std::string_view blanks = " \t\r\n";
  static constexpr std::string_view name_ends = " \t\r\n=/<>\"'";

  bool step() {
    if (rest_.starts_with("<!--")) return copy_through("-->");
    if (rest_.starts_with("<![CDATA[")) return copy_through("]]>");
    if (rest_.starts_with("<?")) return copy_through("?>");
    if (rest_.starts_with("<!")) return false;
    if (rest_.starts_with("</")) return end_tag();
    if (rest_.starts_with('<')) return start_tag();
    copy(take(rest_.find('<')));
    return true;
  }

  bool start_tag() {
    take(1);
    const std::string_view name = take(rest_.find_first_of(name_ends));
    if (name.empty()) return false;
    open_.push_back(name);
    if (hidden_depth_ == 0 && unwanted_(name)) hidden_depth_ = open_.size();
    copy("<");
    copy(name);
    while (true) {
      const std::string_view from = rest_;
      take(rest_.find_first_not_of(blanks));
      const bool empty_element = skip("/>");
      if (empty_element || skip(">")) {
        copy(since(from));
        if (empty_element) close();
        return true;
      }
      if (rest_.size() == from.size() || !attribute(from)) return false;
    }
  }

  bool attribute(std::string_view from) {
    const std::string_view name = take(rest_.find_first_of(name_ends));
    take(rest_.find_first_not_of(blanks));
    if (name.empty() || !skip("=")) return false;
    take(rest_.find_first_not_of(blanks));
    const std::string_view quote = take(1);
    if (quote != "\"" && quote != "'") return false;
    take(rest_.find(quote));
    if (!skip(quote)) return false;
    if (name.starts_with("xmlns") || !unwanted_(name)) copy(since(from));
    return true;
  }

  bool end_tag() {
    const std::string_view from = rest_;
    take(2);
    if (open_.empty() || !skip(open_.back())) return false;
    take(rest_.find_first_not_of(blanks));
    if (!skip(">")) return false;
    copy(since(from));
    close();
    return true;
  }

  void close() {
    if (hidden_depth_ == open_.size()) hidden_depth_ = 0;
    open_.pop_back();
  }

  bool copy_through(std::string_view end) {
    const std::size_t at = rest_.find(end);
    if (at != std::string_view::npos) copy(take(at + end.size()));
    return at != std::string_view::npos;
  }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  bool skip(std::string_view text) { return rest_.starts_with(text) && !take(text.size()).empty(); }
  [[nodiscard]] std::string_view since(std::string_view from) const {
    return from.substr(0, from.size() - rest_.size());
  }
  void copy(std::string_view text) {
    if (hidden_depth_ == 0) copy_ += text;
  }

  std::string_view rest_;
  XmpFilter unwanted_;
  std::string copy_;
  std::vector<std::string_view> open_;
  std::size_t hidden_depth_ = 0;  // Of the unwanted element that we are in.
};

}  // namespace

std::optional<std::string> xmp_without(std::string_view xmp, XmpFilter unwanted) {
  while (xmp.ends_with('\0')) xmp.remove_suffix(1);
  if (xmp.find('\0') != std::string_view::npos) return std::nullopt;  // UTF-16, in which no name would match.
  return XmpCopier(xmp, unwanted).run();
}

}  // namespace texflow::io
