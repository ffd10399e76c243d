// What batches cost and what they refuse, on described devices.
#include "tests/batches/items.hpp"
#include "tests/support/described_device.hpp"

namespace texflow::test {
namespace {

Size new_size(int item) {
  return {1 + static_cast<int>(item * 997LL % 1201), 1 + static_cast<int>(item * 613LL % 907)};
}

/// Photos of any sizes and alignments to a tensor, on a card.
struct Loader {
  explicit Loader(const backend::Abilities& abilities = cuda_card()) : card(described_device(abilities)) {}

  [[nodiscard]] View photo(int item) const {
    return arena.view().roi({item % 5, 0, new_size(item).width, new_size(item).height});
  }
  [[nodiscard]] View slice(int index) const { return tensor.view().roi({0, 32 * index, 32, 32}); }
  [[nodiscard]] Batch batch(int first, int count) const {
    Batch items;
    for (int index = 0; index < count; ++index) items.add(photo(first + index), slice(index));
    return items;
  }

  Device card;
  DeviceImage arena = card.allocate({1300, 1000}, Format::u8x3);
  DeviceImage tensor = card.allocate({32, 32 * 1000}, Format::u8x3);
  Pipeline pipeline = compile(Gaussian({.sigma = 1}) | Resize({.size = {32, 32}}), Format::u8x3, card);
};

TEST_CASE("An empty batch does nothing", "[batch]") {
  const Loader loader;
  loader.pipeline.run(Batch());
  loader.pipeline.runner().run(Batch());
  CHECK(loader.card.counters().launches + loader.card.counters().compilations == 0);
}

TEST_CASE("A hundred sizes take one launch for each kernel, and a warm batch no setup", "[batch]") {
  const Loader loader;
  Runner runner = loader.pipeline.runner();
  const Batch batch = loader.batch(0, 100);
  runner.run(batch);
  CHECK(loader.card.counters().launches == 3);
  const Counters warm = loader.card.counters();
  runner.run(batch);
  CHECK(loader.card.counters().launches == 5);
  CHECK(loader.card.counters().allocations == warm.allocations);
}

TEST_CASE("A prepared pipeline compiles nothing for new sizes or alignments", "[batch]") {
  for (const backend::Abilities& abilities : {cuda_card(), minimal_opencl_gpu()}) {
    const Loader loader(abilities);
    Runner runner = loader.pipeline.prepared(loader.arena, loader.slice(0)).runner();
    const auto built = loader.card.counters().compilations;
    CHECK(loader.card.counters().launches == 0);
    runner.run(loader.arena, loader.slice(0));
    for (int item = 0; item < 40; ++item) {
      runner.run(loader.photo(item), loader.slice(0));
      runner.run(loader.batch(item, 1 + item % 4));
    }
    CHECK(loader.card.counters().compilations == built);
  }
}

TEST_CASE("Memory stays flat over ever new sizes", "[batch]") {
  const Loader loader;
  Runner runner = loader.pipeline.runner();
  const int items = is_full_run() ? 1'000'000 : 40'000;
  Counters early;
  for (int first = 0; first < items; first += 1000) {
    runner.run(loader.batch(first, 1000));
    if (first == 4000) early = loader.card.counters();
  }
  CHECK(loader.card.counters().compilations == early.compilations);
  CHECK(loader.card.counters().bytes_held <= early.bytes_held * 3 / 2);
}

TEST_CASE("Textures serve a batch of large images, and not one of small ones", "[batch]") {
  const Device card = described_device(cuda_card());
  const Pipeline pipeline = compile(Rotate({.degrees = 30}), Format::u8x4, card);
  const auto storage_for = [&](Size size) {
    std::vector<DeviceImage> images;
    Batch batch;
    while (batch.size() < 3) {
      const View input = images.emplace_back(card.allocate(size, Format::u8x4));
      batch.add(input, images.emplace_back(card.allocate(size, Format::u8x4)));
    }
    return pipeline.explain(batch).kernels.at(0).reads.at(0);
  };
  CHECK(storage_for({1920, 1080}) == Storage::pitch);
  CHECK(storage_for({224, 224}) == Storage::buffer);
}

TEST_CASE("A bad item is named before anything runs", "[batch]") {
  const Loader loader;
  Runner runner = loader.pipeline.runner();
  const auto refusal = [&](const View& input, const View& output) {
    Batch batch = loader.batch(0, 7);
    batch.add(input, output);
    return error_of([&] { runner.run(batch); });
  };
  const DeviceImage grey = loader.card.allocate({32, 32}, Format::u8x1);
  CHECK_HAS(refusal(grey, loader.slice(7)), "item 7: input 0: the view is u8x1");
  CHECK_HAS(refusal(loader.photo(0), loader.photo(1)),
            "item 7: output 0: the view is 998x614, but the pipeline gives 32x32");
  CHECK_HAS(refusal(loader.photo(0), loader.tensor.view().roi({0, 70, 32, 32})),
            "item 7: its output overlaps that of item 2");
  CHECK_HAS(refusal(loader.slice(3), loader.slice(7)), "item 3: output 0 overlaps an input of item 7");
  CHECK_REFUSED(loader.batch(0, 2).add({grey, grey}, grey), "item 2: it has 2 inputs");
  CHECK(loader.card.counters().launches == 0);
  CHECK(refusal(loader.slice(7), loader.slice(7)) == "no error");
}

TEST_CASE("Tiles side by side in one image do not overlap", "[batch]") {
  const Loader loader;
  Batch batch;
  for (int tile = 0; tile < 100; ++tile)
    batch.add(loader.slice(tile), loader.arena.view().roi({tile * 7 % 10 * 32, tile / 10 * 32, 32, 32}));
  CHECK_NOTHROW(loader.pipeline.run(batch));
  batch.add(loader.slice(0), loader.arena.view().roi({319, 319, 32, 32}));
  CHECK_REFUSED(loader.pipeline.run(batch), "item 100: its output overlaps");
}

TEST_CASE("A bad parameter is named with its item, even in a late wave", "[batch]") {
  const Loader loader;
  Graph graph;
  const Parameter box = graph.parameter("box", {0, 0, 8, 8}, {-100, 100});
  graph.output(graph.input(Format::u8x3) | Resize({.size = {1, 1}, .box = box}));
  const Pipeline pipeline = graph.compile(loader.card);
  Batch batch;
  batch.add(loader.arena, Tensor::nhwc(loader.tensor.view().roi({0, 0, 1, 1}), 30'000));
  CHECK_REFUSED(batch[5].set(box, {0, 0, 8, 101}), "item 5: parameter box: 101");
  CHECK_REFUSED(batch[5].set(box, 1), "item 5: parameter box: it has 4 values");
  batch[29'999].set(box, {8, 0, 8, 8});
  CHECK_REFUSED(pipeline.run(batch), "item 29999: resize: the box from 8 to 8 is empty");
  CHECK_REFUSED(loader.pipeline.run(batch), "parameter box: it does not belong");
  CHECK_REFUSED(batch.set(box, loader.card.allocate({4, 9}, Format::f32x1)), "must be 4x30000 f32x1");
  CHECK(loader.card.counters().launches == 0);

  batch.clear();
  batch.add(loader.arena, loader.slice(0));
  CHECK_NOTHROW(loader.pipeline.run(batch));
}

TEST_CASE("A size cannot lie in device memory", "[batch]") {
  const Loader loader;
  Graph graph;
  const Parameter target = graph.parameter("target", {32, 32});
  graph.output(graph.input(Format::u8x3) | Resize({.target = target}));
  const DeviceImage rows = loader.card.allocate({2, 3}, Format::f32x1);
  Batch batch = loader.batch(0, 3);
  batch.set(target, rows);
  CHECK_REFUSED(graph.compile(loader.card).run(batch), "parameter target: it lies in device memory");
}

}  // namespace
}  // namespace texflow::test
