#include "filters/families/custom/translation.hpp"

#include <algorithm>

#include "filters/catalog/values.hpp"
#include "filters/catalog/words.hpp"
#include "filters/families/custom/embedded.hpp"
#include "filters/families/custom/spelling.hpp"
#include "filters/families/custom/tokens.hpp"
#include "runtime/core/errors.hpp"

namespace texflow::custom {
namespace {

constexpr std::size_t most_inputs = 8;
constexpr int longest_array = 256;
constexpr int most_copies = 1024;

/// One that is still open.
struct Parenthesis {
  int copies = 1;             ///< How often the compiler will see what is in it.
  std::string_view callee{};  ///< Empty unless it holds a call's arguments.
  std::ptrdiff_t arguments = 0;
};

class Translator {
 public:
  explicit Translator(const Source& source) : source_(source), tokens_(read_tokens(source)) {}

  Translation run() {
    while (!read_function()) {
    }
    if (next().kind != Token::Kind::end) refuse("nothing may follow the function stage");

    const bool pointwise = result_.is_pointwise();
    std::string inputs;
    std::string pixels;
    // A kernel's last span may overhang the row. The user's code must not meet what lies there.
    if (pointwise) setup_ += "  if (x >= DST_WIDTH) return splat(0.0f);\n";
    for (std::size_t input = 0; input < result_.read_anywhere.size(); ++input) {
      inputs += fmt::format(" DO({})", input);
      pixels += fmt::format(", Pixel input{}", input);
    }
    result_.text = fmt::format(
        "#define $EACH_INPUT(DO){}\n{}{}{}{}FUNCTION Pixel $pixel(CONTEXT_PARAMS, int x, int y{}) {{\n{}{}"
        "  return $stage_(CONTEXT{});\n}}\n",
        inputs, pointwise ? "" : embedded::custom_images.text, line_directive(1, source_.path), text_,
        line_directive(1, "generated"), pointwise ? pixels : "", pointwise ? "" : pixel_reads_, setup_, passed_);
    return std::move(result_);
  }

 private:
  [[nodiscard]] const Token& next(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  [[noreturn]] void refuse(std::string_view message) const { fail_at_line(source_, next().line, message); }

  /// Writes `spelling` for the next token, on that token's line.
  void replace(std::string_view spelling) {
    text_.append(next().line - line_, '\n').append(next().follows_gap ? " " : "").append(spelling);
    line_ = next().line;
    ++at_;
  }

  void copy() {
    const Token& token = next();
    const bool is_name = token.kind == Token::Kind::name;
    if (token.text == "(") open_.push_back({.copies = open_.back().copies});
    if (token.text == ",") ++open_.back().arguments;
    if (token.text == ")") close_parenthesis();
    if (token.text == ".") {
      replace(".");
      if (!is_among(next().text, "x y z w")) refuse("after a point comes one of a Pixel's channels: x, y, z or w");
      replace(next().text);
    } else if (is_name && next(1).text == "(" && !is_among(token.text, "if else for while do return switch case")) {
      copy_call();
    } else {
      result_.loops = result_.loops || is_among(token.text, "for while");
      result_.placed = result_.placed || token.text == "HEIGHT";
      replace(is_name                             ? spell_name(token.text)
              : token.kind == Token::Kind::number ? spell_number(token.text)
                                                  : std::string(token.text));
    }
  }

  void copy_call() {
    const std::string_view name = next().text;
    if (is_type(name))
      refuse(fmt::format("{} is a type; convert with (float)value, or build with pixel(x, y, z, w)", name));
    const auto found = calls_.find(name);
    if (found == calls_.end()) {
      std::vector<std::string> names;
      for (const auto& call : calls_) names.push_back(call.first);
      refuse(fmt::format("no function {} is built in or defined above; {}", text::in_quotes(name),
                         text::suggest(name, names)));
    }
    // These are macros that name an argument more than once, so nesting them multiplies the text.
    const int copies = open_.back().copies * (name == "clamp"                                ? 4
                                              : is_among(name, "min max mix pow atan2 fmod") ? 2
                                                                                             : 1);
    if (copies > most_copies) refuse(fmt::format("{} is nested too deeply; give a part a name", name));
    const bool empty = next(2).text == ")";
    open_.push_back({.copies = copies, .callee = name, .arguments = empty ? 0 : 1});
    result_.averages = result_.averages || found->second.start.starts_with("$offered_sample_area");
    result_.samples = result_.samples || name == "sample" || result_.averages;
    std::string_view start = found->second.start;
    if (empty && start.ends_with(", ")) start.remove_suffix(2);
    replace(start);
    ++at_;
  }

  /// A compiler would count the context among a call's arguments, or speak of a macro.
  void close_parenthesis() {
    const Parenthesis closed = open_.back();
    open_.pop_back();
    if (closed.callee.empty()) return;
    const std::ptrdiff_t wanted = calls_.find(closed.callee)->second.arguments;
    if (closed.arguments == wanted) return;
    refuse(
        fmt::format("{} takes {} argument{}, not {}", closed.callee, wanted, wanted == 1 ? "" : "s", closed.arguments));
  }

  /// Returns whether it was `stage`.
  bool read_function() {
    if (next().kind == Token::Kind::end)
      refuse("it needs a function named stage, such as Pixel stage(Pixel p) { ... }");
    const std::string_view type = next().text;
    const std::string name(next(1).text);
    if (!is_type(type) || next(1).kind != Token::Kind::name || next(2).text != "(") {
      refuse("expected a function, such as float twice(float v) { ... }; constants go inside functions");
    }
    const bool is_stage = name == "stage";
    if (is_stage && type != "Pixel") refuse("stage must return a Pixel");
    replace("FUNCTION " + spell_name(type));
    replace(fmt::format("${}_", name));
    if (next(1).text == "void" && next(2).text == ")") ++at_;
    open_.push_back({.arguments = next(1).text == ")" ? 0 : 1});
    replace(next(1).text == ")" ? "(CONTEXT_PARAMS" : "(CONTEXT_PARAMS, ");
    if (is_stage) read_stage_arguments();
    while (open_.size() > 2 || next().text != ")") copy();
    const std::ptrdiff_t arguments = open_.back().arguments;
    copy();
    if (next().text != "{") refuse(fmt::format("{} needs a body", name));

    const int first_line = next().line;
    bool returns = type == "void";
    int depth = 0;
    do {
      depth += next().text == "{" ? 1 : next().text == "}" ? -1 : 0;
      returns = returns || next().text == "return";
      copy();
    } while (depth > 0);
    if (!returns) fail_at_line(source_, first_line, fmt::format("{} never returns its {}", name, type));
    // Only now can it be called, so nothing recurses.
    calls_[name] = {fmt::format("${}_(CONTEXT, ", name), arguments};
    return is_stage;
  }

  void read_stage_arguments() {
    while (next().text != ")") {
      read_stage_argument();
      if (next().text == ",") copy();
    }
    if (result_.read_anywhere.empty()) refuse("stage needs a Pixel or an Image among its arguments");
    if (result_.read_anywhere.size() > most_inputs)
      refuse(fmt::format("stage is beyond the limit of {} images", most_inputs));
  }

  void read_stage_argument() {
    if (next().text == "const") copy();
    const std::string_view type = next().text;
    const std::string_view name = next(1).text;
    if (!is_among(type, "Pixel Image int float") || next(1).kind != Token::Kind::name) {
      refuse("an argument of stage is a Pixel, an Image, an int or a float, with a name");
    }
    if (std::ranges::count(argument_names_, name) > 0) refuse(fmt::format("stage has two arguments named {}", name));
    argument_names_.push_back(name);
    copy();
    copy();

    const std::size_t input = result_.read_anywhere.size();
    if (type == "Image") {
      passed_ += fmt::format(", custom_image({})", input);
      result_.read_anywhere.push_back(true);
    } else if (type == "Pixel") {
      passed_ += fmt::format(", input{}", input);
      pixel_reads_ += fmt::format("  const Pixel input{0} = in{0}_read(x, y);\n", input);
      result_.read_anywhere.push_back(false);
    } else if (type == "int" && is_among(name, "x y")) {
      passed_ += name == "x" ? ", x" : ", y + $rows_above";
      result_.placed = result_.placed || name == "y";
    } else {
      read_parameter({.name = std::string(name), .whole = type == "int"});
    }
    if (!is_among(next().text, ", )")) refuse(fmt::format("expected a comma after the argument {}", name));
  }

  void read_parameter(StageParameter parameter) {
    if (is_among(text::lower_case(parameter.name), "source file border border_value to channels size times")) {
      refuse(fmt::format("{} is an option of every custom stage; give the parameter another name", parameter.name));
    }
    const std::string value = fmt::format("parameter{}", result_.parameters.size());
    parameter.is_array = next().text == "[";
    if (parameter.is_array) {
      copy();
      const int count = parse<int>(next().text);
      if (parameter.whole || count < 1 || count > longest_array || next(1).text != "]") {
        refuse(fmt::format("an array holds 1 to {} floats", longest_array));
      }
      copy();
      copy();
      parameter.count = count;
      // OpenCL 1.2 has no pointer to "any memory", so the function gets a private copy.
      setup_ +=
          fmt::format("  float {0}[{1}];\n  UNROLL for (int i = 0; i < {1}; ++i) {0}[i] = ${0}[i];\n", value, count);
    }
    passed_ += (parameter.is_array ? ", " : ", $") + value;
    if (next().text == "=") parameter.defaults = read_defaults();
    result_.parameters.push_back(std::move(parameter));
  }

  /// C has no default arguments, so they are left out of the text.
  std::vector<double> read_defaults() {
    const bool braced = tokens_[++at_].text == "{";
    std::string list;
    for (at_ += braced ? 1 : 0; !is_among(next().text, braced ? "}" : ", )"); ++at_) {
      list += next().text;
      if (next().kind == Token::Kind::number && list.ends_with('f')) list.pop_back();
    }
    at_ += braced ? 1 : 0;
    if (list.ends_with(',')) list.pop_back();
    return parse<Numbers>(list).initial();
  }

  template <class Type>
  Type parse(std::string_view value) const {
    try {
      return text::Value<Type>::parse(value, {});
    } catch (const Error& error) {
      refuse(error.what());
    }
  }

  const Source& source_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  Callables calls_ = built_in_calls();
  std::vector<std::string_view> argument_names_;
  std::vector<Parenthesis> open_{Parenthesis{}};  // The first stands for the whole source.

  std::string text_;
  int line_ = 1;
  // The parts of `$pixel`, which calls `stage`.
  std::string pixel_reads_;
  std::string setup_;
  std::string passed_;
  Translation result_;
};

}  // namespace

bool Translation::is_pointwise() const { return std::ranges::count(read_anywhere, true) == 0; }

Translation translate(const Source& source) { return Translator(source).run(); }

}  // namespace texflow::custom
