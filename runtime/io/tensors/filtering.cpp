#include "runtime/io/tensors/filtering.hpp"

#include <cstring>

#include "runtime/core/host_rows.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::io {
namespace {

/// In a batch of one, the index is not the file's.
Error without_item_index(const Error& error) {
  constexpr std::string_view index = "item 0: ";
  const std::string_view message = error.what();
  return {error.kind(), std::string(message.substr(message.starts_with(index) ? index.size() : 0))};
}

}  // namespace

void ItemFilter::run(std::span<FileItem> items, const Tensor& tensor) {
  std::vector<FileItem*> decoded;
  for (FileItem& item : items) {
    if (!item.error) decoded.push_back(&item);
  }
  if (!decoded.empty()) run_or_split(decoded, tensor);
  for (const FileItem& item : items) {
    if (item.error) fill_with_zeros(tensor[item.index]);
  }
  runner_.wait();
}

// A runner refuses a batch as a whole, so the culprits are found by halving it.
bool ItemFilter::run_or_split(std::span<FileItem* const> items, const Tensor& tensor) {
  try {
    batch_.clear();
    for (const FileItem* item : items) {
      Batch::Items added = batch_.add(*item->pixels, tensor[item->index]);
      for (const Setting& setting : item->settings) added.set(setting.parameter, setting.values);
    }
    runner_.enqueue(batch_);
    return false;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::device || error.kind() == ErrorKind::compilation) throw;
    if (items.size() == 1) {
      // This changes nothing, but throws for another graph's parameter, which is no fault of the file.
      for (const Setting& setting : items[0]->settings) runner_.set(setting.parameter, setting.parameter.initial());
      items[0]->error = without_item_index(error);
      return true;
    }
    const bool in_first = run_or_split(items.first(items.size() / 2), tensor);
    const bool in_second = run_or_split(items.subspan(items.size() / 2), tensor);
    if (!in_first && !in_second && error.kind() == ErrorKind::invalid_argument) throw;  // The tensor's images overlap.
    return in_first || in_second;
  }
}

void ItemFilter::fill_with_zeros(const View& view) {
  const std::size_t row = row_bytes(view.size(), view.format());
  const bool planar = view.plane_pitch() != 0;
  if (view.memory() != Memory::host) {
    zeros_.resize(row * view.size().height);
    const View zeros = View::host(zeros_.data(), view.size(), view.format());
    return device_.copy(planar ? zeros.planar() : zeros, view, runner_.stream());
  }
  const int planes = planar ? channels_of(view.format()) : 1;
  for (int plane = 0; plane < planes; ++plane) {
    for (int y = 0; y < view.size().height; ++y)
      std::memset(host_row(view, y) + plane * view.plane_pitch(), 0, row / planes);
  }
}

}  // namespace texflow::io
