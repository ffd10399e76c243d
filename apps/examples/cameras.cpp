// Usage: texflow-example-cameras [FRAMES]
// Eight cameras, each with a thread and a stream, turn NV12 frames into one batch of tensors. It fails if anything is
// allocated, compiled or copied after the warm-up.
#include <chrono>
#include <fstream>
#include <future>
#include <iostream>
#include <texflow/texflow.hpp>

namespace tf = texflow;

namespace {

constexpr int camera_count = 8;
constexpr int ring_size = 4;

/// Stands in for a decoder's frame.
tf::DeviceImage plane(const tf::Device& device, tf::Size size, tf::Format format, int seed) {
  tf::Image pixels(size, format);
  for (std::size_t i = 0; i < pixels.byte_count(); ++i) pixels.data()[i] = static_cast<std::byte>(i / 7 + seed);
  tf::DeviceImage image = device.allocate(size, format);
  device.copy(pixels, image);
  return image;
}

struct Camera {
  tf::Runner runner;
  tf::View tensor;
  std::vector<tf::DeviceImage> luma{};
  std::vector<tf::DeviceImage> chroma{};

  void film(int frames, const tf::Parameter& noise) {
    for (int frame = 0; frame < frames; ++frame) {
      runner.set(noise, 20 + frame / 100 % 10);
      runner.run({luma[frame % ring_size], chroma[frame % ring_size]}, tensor);
      // Inference would be queued here, on runner.stream(). The decoder waits before it reuses its ring.
      if (frame % ring_size == ring_size - 1) runner.wait();
    }
    runner.wait();
  }
};

std::string resident_memory() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("VmRSS:")) return line.substr(line.find_first_of("0123456789"));
  }
  return "unknown";
}

}  // namespace

int main(int argc, char** argv) try {
  const int frames = argc > 1 ? std::stoi(argv[1]) : 32;
  const tf::Device device = tf::Device::best();
  const bool on_cpu = device.info().kind == tf::DeviceKind::cpu;
  const tf::Size size = on_cpu ? tf::Size{320, 180} : tf::Size{1280, 720};
  const int side = size.width / 2;

  tf::Graph graph;
  const tf::Parameter noise = graph.parameter("noise", 20, {1, 100});
  const tf::Node luma = graph.input(tf::Format::u8x1);
  const tf::Node chroma = graph.input(tf::Format::u8x2);
  graph.output(tf::FromNv12()(luma, chroma) |
               tf::Undistort({.camera = {0.8 * size.width, 0.8 * size.width, size.width / 2.0, size.height / 2.0},
                              .distortion = {-0.2, 0.05}}) |
               tf::Bilateral({.diameter = 5, .sigma_color = noise, .sigma_space = 2}) |
               tf::Letterbox({.size = {side, side}, .border_value = 114}) |
               tf::Normalize({.mean = {123.7, 116.3, 103.5}, .deviation = {58.4, 57.1, 57.4}}));
  const tf::Pipeline pipeline = graph.compile(device);

  const tf::DeviceImage batch = device.allocate({side, side * camera_count}, tf::Format::f32x3);
  std::vector<Camera> cameras;
  for (int index = 0; index < camera_count; ++index) {
    Camera camera{pipeline.runner(device.create_stream()), batch.view().roi({0, side * index, side, side}).planar()};
    for (int slot = 0; slot < ring_size; ++slot) {
      camera.luma.push_back(plane(device, size, tf::Format::u8x1, slot));
      camera.chroma.push_back(plane(device, {size.width / 2, size.height / 2}, tf::Format::u8x2, index));
    }
    cameras.push_back(std::move(camera));
  }
  std::cout << device.info().name << ", " << to_string(size) << " frames, kernels:";
  for (const auto& kernel : pipeline.explain({cameras[0].luma[0], cameras[0].chroma[0]}, cameras[0].tensor).kernels) {
    std::cout << ' ' << kernel.name;
  }

  const auto film = [&](int frames_each) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::future<void>> threads;
    for (Camera& camera : cameras) {
      threads.push_back(std::async(std::launch::async, &Camera::film, &camera, frames_each, noise));
    }
    for (auto& thread : threads) thread.get();
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    const tf::Counters now = device.counters();
    std::cout << '\n'
              << frames_each * camera_count << " frames in " << time.count() << " s; so far " << now.launches
              << " launches, " << now.allocations << " allocations, " << now.compilations << " compilations, "
              << now.textures << " textures; " << now.bytes_held << " bytes on the device, " << resident_memory()
              << " on the host" << std::flush;
    return now.allocations + now.compilations + now.textures + now.uploads + now.copies + now.downloads;
  };
  const std::uint64_t after_warm_up = film(ring_size);
  bool steady = true;
  for (int quarter = 0; quarter < 4; ++quarter) steady &= film(frames / camera_count / 4) == after_warm_up;
  std::cout << (steady ? "\nsteady after the warm-up\n" : "\nNOT steady after the warm-up\n");
  return steady ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
