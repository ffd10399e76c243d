// libFuzzer's entry for tuning records. The tests run it on seeded mutations.
#include <cstdint>
#include <stdexcept>
#include <texflow/error.hpp>

#include "runtime/tuning/records.hpp"

// Any text is refused with an Error, or else holds usable times and reads the same once it is written out again.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT(*-identifier-naming)
  namespace tuning = texflow::tuning;
  const texflow::backend::Abilities device;
  texflow::planner::Records records;
  try {
    records = tuning::parse_records({reinterpret_cast<const char*>(data), size}, device);
  } catch (const texflow::Error&) {
    return 0;
  }
  for (const auto& [signature, timings] : records) {
    for (const auto& [trial, time] : timings) {
      if (!(time > 0)) throw std::logic_error("an impossible time was read");
    }
  }
  if (tuning::parse_records(tuning::records_text(records, device), device) != records) {
    throw std::logic_error("the records changed when read again");
  }
  return 0;
}
