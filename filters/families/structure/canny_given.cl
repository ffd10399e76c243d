// The ridges and the seeds of gradients that are given. A thread makes half a word of each.

// The size of the steepest channel's gradient, and in `slope` its two parts. Beyond the image it is 0.
FUNCTION int $steepest(CONTEXT_PARAMS, int x, int y, int* slope) {
  if ((uint)x >= (uint)SRC_WIDTH || (uint)y >= (uint)SRC_HEIGHT) return 0;
  const Pixel across = src_read(x, y), down = down_read(x, y);
  int size = -1;
  UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) {
    const int dx = (int)channel(across, c), dy = (int)channel(down, c);
    const int own = L2 ? (int)min((uint)(dx * dx) + (uint)(dy * dy), 0x7fffffffu) : max(dx, -dx) + max(dy, -dy);
    if (own > size) size = own, slope[0] = dx, slope[1] = dy;
  }
  return size;
}

FUNCTION void $kernel(CONTEXT_PARAMS, SHARED uint* shared) {
  const int piece = GROUP_X * 32 + THREAD % 32, y = GROUP_Y * 8 + THREAD / 32;
  if (piece >= 2 * DST_WIDTH || y >= DST_HEIGHT) return;
  uint ridges = 0, seeds = 0;
  NO_UNROLL for (int i = 0, x = piece * 16; i < 16 && x < SRC_WIDTH; ++i, ++x) {
    int slope[2] = {0, 0};
    const int size = $steepest(CONTEXT, x, y, slope);
    if (size <= $low) continue;
    const uint run = max(slope[0], -slope[0]), rise = max(slope[1], -slope[1]) << 15;
    const uint shallow = run * 13573;  // tan 22.5 degrees, times 2^15
    const int step_y = rise < shallow ? 0 : 1;
    const int step_x = step_y == 0 ? 1 : rise > shallow + (run << 16) ? 0 : (slope[0] ^ slope[1]) < 0 ? -1 : 1;
    const int before = $steepest(CONTEXT, x - step_x, y - step_y, slope);
    const int after = $steepest(CONTEXT, x + step_x, y + step_y, slope);
    if (size <= before || size < after || (size == after && step_x * step_y != 0)) continue;
    ridges |= 1u << i;
    seeds |= (size > $high ? 1u : 0u) << i;
  }
  GLOBAL ushort* halves = (GLOBAL ushort*)dst_row(y) + piece / 2 * 4 + piece % 2;
  halves[0] = (ushort)ridges;
  halves[2] = (ushort)seeds;
}
