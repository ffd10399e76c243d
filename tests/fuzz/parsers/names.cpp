// A list of file names, on its way to the terminal and the manifest.
#include "apps/texflow/common/names.hpp"

#include <algorithm>
#include <texflow/files.hpp>
#include <texflow/words.hpp>

#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/json.hpp"
#include "apps/texflow/run/outcomes/manifest.hpp"
#include "tests/fuzz/parser.hpp"

namespace texflow::fuzz {
namespace {

void check_name(const std::string& name) {
  temporary_owner(name);
  promise(command::is_utf8(command::folded(name)) == command::is_utf8(name), "a folded name keeps its encoding");
  const std::string shown = command::printable(name);
  promise(command::is_utf8(shown) && std::ranges::none_of(shown, [](unsigned char c) { return c < ' '; }),
          "a name cannot steer a terminal");
  const std::string line = command::manifest_line({name}, {command::Status::failed, name}, "cpu");
  const command::Json read = command::Json::parse(line);
  promise(line.find('\n') + 1 == line.size() && (read.contains("input_hex") || read.at("input") == name),
          "a manifest has a line for each input, with its exact name");
}

bool accepts_names(std::string_view input) {
  std::string list;
  if (!succeeds([&] { list = text::as_utf8(std::string(input), "the list"); })) return false;
  for (const std::string_view name : command::parts_of(list, "\r\n")) check_name(std::string(name));
  return true;
}

}  // namespace

Parser name_list() {
  return {"names",
          accepts_names,
          {"\xEF\xBB\xBFin/Straße ΣΊΣΥΦΟΣ.jpg\r\n.texflow-1.2-0of1up0.tmp\n", {"\xFF\xFEx\0\n\0\x3D\xD8\0\xDE", 10}},
          {"\xC3", "\xED\xA0\x80", "\xF4\x8F\xBF\xBF", "\x1B[2J", "\"", "\\", "\xD8"},
          300};
}

}  // namespace texflow::fuzz
