#include <cmath>

#include "runtime/tuning/records.hpp"
#include "tests/fuzz/parser.hpp"

namespace texflow::fuzz {
namespace {

bool accepts_tuning_records(std::string_view input) {
  planner::Records records;
  if (!succeeds([&] { records = tuning::parse_records(input, {}); })) return false;
  for (const auto& [signature, timings] : records) {
    for (const auto& [trial, time] : timings) promise(time > 0, "times are positive");
  }
  promise(tuning::parse_records(tuning::records_text(records, {}), {}) == records, "they read back as written");
  return true;
}

}  // namespace

Parser tuning_records() {
  const planner::Records records{
      {"u8x3@21 gaussian(5x5) u8x3@21", {{{"tiled"}, 12.345}, {{"tiled", Storage::pitch, Storage::array}, 1e-3}}},
      {"a \"name\" with \\, \n and \xC3\xA9", {{{"{}", Storage::texel, Storage::image}, HUGE_VAL}}}};
  return {"records",
          accepts_tuning_records,
          {tuning::records_text(records, {})},
          {"\"", "{", "}", "[", "]", ",", ":", "-", "0", "9", "e", "\\", "null", "\\ud800", "\xFF", "1e9", "{}"}};
}

}  // namespace texflow::fuzz
