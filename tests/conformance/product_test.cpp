// Every format, border and storage of every conformance test, for a GPU. It runs only when named: "[product]".
#include <algorithm>
#include <iostream>
#include <random>
#include <set>

#include "tests/support/conformance/runs.hpp"
#include "tests/support/devices.hpp"

namespace texflow::test {
namespace {

struct ProductItem {
  const Family* family;
  Combination combination;
  std::size_t turn;  ///< Picks the variant.
};

/// This shard's combinations, mixed so that a run that is cut short has still seen every test.
std::vector<ProductItem> product_share(const Device& device, std::size_t& of_all_shards) {
  std::mt19937 random(1);
  std::vector<ProductItem> share;
  for (const Family& family : families()) {
    std::vector<Combination> rows = full_product(axes_of(family, device), random());
    std::shuffle(rows.begin(), rows.end(), random);
    for (std::size_t turn = 0; turn < rows.size(); ++turn) {
      if (shard().holds(of_all_shards++)) share.push_back({&family, rows[turn], turn});
    }
  }
  std::shuffle(share.begin(), share.end(), random);
  return share;
}

/// Adds one variant of each of the item's cases.
void add_runs_in_turn(const ProductItem& item, const Device& device, std::vector<Run>& chosen) {
  const std::vector<Run> runs = runs_of(*item.family, device, item.combination);
  for (auto first = runs.begin(); first != runs.end();) {
    const auto end = std::find_if(first, runs.end(), [&](const Run& run) { return run.tested != first->tested; });
    chosen.push_back(first[static_cast<std::ptrdiff_t>(item.turn) % (end - first)]);
    first = end;
  }
}

TEST_CASE("Every test passes in every format, border and storage", "[.][product]") {
  constexpr std::size_t batch_size = 64;
  for (const Device& device : devices()) {
    std::size_t of_all_shards = 0;
    const std::vector<ProductItem> share = product_share(device, of_all_shards);
    std::size_t runs = 0;
    for (std::size_t done = 0; done < share.size();) {
      std::vector<Run> batch;
      for (const std::size_t end = std::min(done + batch_size, share.size()); done < end; ++done) {
        add_runs_in_turn(share[done], device, batch);
      }
      runs += check_runs(batch, verify);
      std::cout << fmt::format("{} shard {}/{}: {} of {} combinations ({} in all shards), {} runs, {} compilations\n",
                               device.info().id, shard().index, shard().count, done, share.size(), of_all_shards, runs,
                               device.counters().compilations)
                << std::flush;
    }
    CHECK(runs > 0);
  }
}

TEST_CASE("The full product crosses what it should, and deals out the rest", "[combinations]") {
  const std::vector<Combination> rows = full_product({{4, true}, {3, false}, {5, true}, {3, true}}, 7);
  std::set<Combination> crossed;
  for (const Combination& row : rows) crossed.insert({row[0], row[2], row[3]});
  CHECK(rows.size() == 60);
  CHECK(crossed.size() == 60);
  CHECK(*crossed.rbegin() == Combination{3, 4, 2});
  for (const int value : {0, 1, 2}) {
    CHECK(std::ranges::count(rows, value, [](const Combination& row) { return row[1]; }) == 20);
  }
}

}  // namespace
}  // namespace texflow::test
