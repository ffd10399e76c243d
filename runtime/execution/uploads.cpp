// Times the ways in which pixels reach a device.
#include <algorithm>
#include <chrono>
#include <texflow/measure.hpp>

#include "runtime/backend/transfer.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow {
namespace {

/// By the host's clock, since a copy from pageable memory is partly the host's work.
Timing time_upload(backend::Queue& queue, const View& from, const View& to) {
  std::vector<double> times(8);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    queue.copy(from, to);
    queue.wait();
    time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  times.erase(times.begin());  // The first may map the memory.
  std::ranges::sort(times);
  return {times[times.size() / 2], times.front(), times.back()};
}

}  // namespace

std::vector<TimedUpload> time_uploads(Size size, Format format, const Device& device) {
  backend::Context& context = Internals::context(device);
  const auto queue = context.create_queue(backend::Ordering::independent);
  const std::size_t row = row_bytes(size, format);
  // Both are longer than a row, or the copy would be a 1D one.
  const std::size_t aligned = round_up<std::size_t>(row + 1, 256);
  const std::size_t unaligned = aligned + sample_bytes(depth_of(format));
  const std::size_t bytes = unaligned * size.height;
  const auto pinned = context.allocate_pinned(bytes);
  std::fill_n(pinned.get(), bytes, std::byte{1});
  const std::vector<std::byte> pageable(bytes, std::byte{1});

  std::vector<TimedUpload> uploads;
  const auto add = [&](std::string name, std::size_t pitch, const View& to) {
    uploads.push_back({std::move(name), pitch, time_upload(*queue, View::host(pinned.get(), size, format, pitch), to),
                       time_upload(*queue, View::host(pageable.data(), size, format, pitch), to)});
  };
  const Api api = device.info().api;
  const backend::Allocation buffer = backend::allocate_bytes(context, bytes);
  add("1D", row, backend::linear_view(api, buffer.get(), size, format, row));
  add("2D, aligned pitch", aligned, backend::linear_view(api, buffer.get(), size, format, aligned));
  add("2D, unaligned pitch", unaligned, backend::linear_view(api, buffer.get(), size, format, unaligned));

  const Storage tiled = context.abilities().tiled_storage();
  if (!device.supports(tiled, format, size)) return uploads;
  const DeviceImage image = device.allocate(size, format, tiled);
  const std::string to_tiled = "to an " + std::string(to_string(tiled));
  add(to_tiled + ", aligned pitch", aligned, image);
  add(to_tiled + ", unaligned pitch", unaligned, image);
  return uploads;
}

}  // namespace texflow
