// The rows of the components' sums, which have a column for each label. The first four only ever grow from 0, so two
// of them are complements. A wide sum is its low word, and then its high one.
enum { NOT_LEFT, NOT_TOP, RIGHT_END, BOTTOM_END, AREA, WIDE_X, WIDE_Y = WIDE_X + 2, COMPONENT_FIELDS = WIDE_Y + 2 };
