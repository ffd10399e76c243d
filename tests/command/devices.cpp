#include <texflow/devices.hpp>

#include "tests/support/catch.hpp"

namespace texflow::test {

TEST_CASE("all GPUs are each card once, and the CPU only for want of one") {
  using Ids = std::vector<std::string>;
  const auto taken = [](const std::vector<DeviceInfo>& listed) {
    Ids ids;
    for (const DeviceInfo& info : all_gpus(listed)) ids.push_back(info.id);
    return ids;
  };
  const auto card = [](const std::string& id, const char* name, const char* problem = "") {
    const Api api = id.starts_with("cuda") ? Api::cuda : Api::opencl;
    return DeviceInfo{.id = id, .name = name, .api = api, .kind = DeviceKind::discrete_gpu, .problem = problem};
  };
  const DeviceInfo cpu{.id = "opencl:9"};
  CHECK(taken({card("cuda:0", "A"), card("cuda:1", "A"), card("cuda:2", "old", "no compiler"), card("opencl:0", "A"),
               card("opencl:1", "A"), card("opencl:2", "old"), card("opencl:3", "B"), cpu}) ==
        Ids{"cuda:0", "cuda:1", "opencl:2", "opencl:3"});
  CHECK(taken({card("cuda:0", "old", "no compiler"), cpu}) == Ids{"opencl:9"});
}

}  // namespace texflow::test
