#include "apps/bench/npp/batches.hpp"

#include "apps/bench/npp/session.hpp"

namespace texflow::bench::npp {
namespace {

template <class Entry>
Entry* on_device(const Rig& rig, Session& session, const std::vector<Entry>& entries) {
  const Size size{static_cast<int>(entries.size() * sizeof(Entry)), 1};
  const View memory = session.scratch(size, Format::u8x1);
  rig.device.copy(View::host(entries.data(), size, Format::u8x1), memory);
  return pixels<Entry>(memory);
}

}  // namespace

Measurement time_resize_batches(const Rig& rig, const std::vector<std::vector<View>>& inputs,
                                const std::vector<Tensor>& outputs, const std::string& kind) {
  Session session(rig);
  const Size target = outputs.front()[0].size();
  const int method = kind == "antialias" ? NPPI_INTER_SUPER : kind == "lanczos" ? NPPI_INTER_CUBIC : NPPI_INTER_LINEAR;
  std::vector<std::function<void()>> calls;
  for (std::size_t draw = 0; draw < inputs.size(); ++draw) {
    std::vector<NppiImageDescriptor> sources;
    std::vector<NppiImageDescriptor> results;
    std::vector<NppiResizeBatchROI_Advanced> regions;
    for (const View& input : inputs[draw]) {
      const View output = outputs[draw][static_cast<int>(sources.size())];
      sources.push_back({pixels<Npp8u>(input), step(input), size_of(input)});
      results.push_back({pixels<Npp8u>(output), step(output), size_of(output)});
      regions.push_back({{0, 0, input.size().width, input.size().height}, {0, 0, target.width, target.height}});
    }
    calls.emplace_back([&, from = on_device(rig, session, sources), to = on_device(rig, session, results),
                        parts = on_device(rig, session, regions), count = sources.size()] {
      check(nppiResizeBatch_8u_C3R_Advanced_Ctx(target.width, target.height, from, to, parts, count, method,
                                                session.context()));
    });
  }
  return {
      .column = "NPP",
      .time = time_calls(wall_clock(rig.clock.wait), static_cast<int>(calls.size()), [&](int draw) { calls[draw](); }),
      .route = "nppiResizeBatch_Advanced",
      .caveat = method == NPPI_INTER_LINEAR ? "" : "it is another filter"};
}

}  // namespace texflow::bench::npp
