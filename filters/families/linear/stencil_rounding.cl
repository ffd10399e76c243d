// Every float variant starts a sum at `start` and adds the taps in reading order, so all give the same bytes.
// An 8-bit Gaussian's sums are multiples of 2^-16. Started at 2^-17 - 128 they stay exact and are never halfway, so
// that adding 1.5 * 2^23 + 128 rounds them as OpenCV does, and leaves the result in the low byte.
#define HALF_UP_OFFSET 12583040.0f
#define FINISH_SUM(half_up, sum) ((half_up) ? (sum) + HALF_UP_OFFSET - 12582912.0f : (sum))
