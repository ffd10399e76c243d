#include "apps/texflow/run/outcomes/manifest.hpp"

#include <fmt/format.h>

#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/common/json.hpp"

namespace texflow::command {
namespace {

constexpr int manifest_version = 1;

std::string_view status_name(Status status) {
  return std::array{"ok", "up_to_date", "planned", "skipped", "failed", "interrupted"}.at(static_cast<int>(status));
}

// JSON cannot hold a name that is not UTF-8, so its exact bytes go beside it.
void put_path(Json& object, const std::string& key, const std::string& path) {
  object[key] = path;
  if (!is_utf8(path)) object[key + "_hex"] = fmt::format("{:02x}", fmt::join(as_bytes(path), ""));
}

Json output_json(const WrittenFile& file) {
  Json output;
  put_path(output, "path", file.path);
  output["status"] = status_name(file.status);
  output["width"] = file.size == Size{} ? Json() : Json(file.size.width);
  output["height"] = file.size == Size{} ? Json() : Json(file.size.height);
  output["encoder"] = text_or_null(file.encoder);
  output["streamed"] = file.streamed;
  output["error"] = text_or_null(file.error);
  output["losses"] = file.losses;
  return output;
}

}  // namespace

std::string manifest_line(const Input& input, const Outcome& outcome, std::string_view device) {
  Json line{{"version", manifest_version}};
  put_path(line, "input", input.path);
  line["status"] = status_name(outcome.status);
  line["error"] = outcome.status == Status::failed ? Json(outcome.reason) : Json();
  line["reason"] = outcome.status == Status::skipped ? Json(outcome.reason) : Json();
  line["warnings"] = outcome.warnings;
  line["device"] = device;
  line["decoder"] = text_or_null(outcome.decoder);
  line["shrink"] = outcome.decoder.empty() ? Json() : Json(outcome.shrink);
  line["outputs"] = Json::array();
  for (const WrittenFile& file : outcome.outputs) line["outputs"].push_back(output_json(file));
  return json_text(line, -1);
}

void check_manifest_path(const fs::path& path) {
  require(!io::has_image_extension(path), "--manifest would replace {}, which is named as an image", path.string());
  std::error_code ignored;
  if (path == "-" || !fs::is_regular_file(path, ignored)) return;

  // Every version starts its lines with its number. A run that was killed may have left less than that.
  const std::string any_version = R"({"version":)";
  const std::string this_version = fmt::format(R"({}{},"input":)", any_version, manifest_version);
  const std::string start(as_text(read_bytes(path, this_version.size())));
  if (this_version.starts_with(start)) return;
  if (start.starts_with(any_version) && std::strtol(&start[any_version.size()], nullptr, 10) > manifest_version) {
    fail(ErrorKind::unsupported, "{} was written by a later texflow, so it is not replaced", path.string());
  }
  fail(ErrorKind::invalid_argument, "--manifest would replace {}, which is not a manifest", path.string());
}

}  // namespace texflow::command
