// A binding is what one item gives a kernel: its images' places, its sizes and its values. That of a single image
// travels with the launch. Those of a batch lie in tables, where each group looks for its own.
#define SIZE(index) args->values.sizes[index]
// One unsigned offset takes fewer registers than two signed ones.
#define CONSTANT_AT(offset) (uploaded_tables + (uint)(COMMON->launch.constants + (offset)))
#if TABLED && CUDA
#define TEXTURE_OF(index) ((TEXTURE)args->places[index].offset)
#else
#define TEXTURE_OF(index) image##index
#endif

#if TABLED
#define COMMON args->common
#define GROUP_X (args->group_x)
#define GROUP_Y (args->group_y)

typedef struct {
  Place places[PLACES ? PLACES : 1];
  Values values;
  int group_x, group_y;
  const Arguments* common;
} Binding;

// `starts` has each item's first group. `owners` has the item of every 2^shift-th group, which leaves few to search.
FUNCTION void find_binding(Binding* binding, const Arguments* common, GLOBAL const uchar* tables) {
  uint group = GRID_X + common->launch.first_group, item;
  if (common->launch.each > 0) {
    item = group / common->launch.each;
    group -= item * common->launch.each;
  } else {
    GLOBAL const uint* starts = uint_table(tables + common->launch.starts);
    GLOBAL const uint* owners = uint_table(tables + common->launch.owners) + (group >> common->launch.shift);
    item = owners[0];
    for (uint last = owners[1]; item < last;) {
      const uint middle = (item + last + 1) / 2;
      if (starts[middle] <= group) item = middle;
      else last = middle - 1;
    }
    group -= starts[item];
  }
#if PLACES
  _Pragma("unroll") for (int i = 0; i < PLACES; ++i) binding->places[i] = ((GLOBAL const Place*)(tables + common->places[i]))[item];
#endif
  binding->values = ((GLOBAL const Values*)(tables + common->launch.values))[item];
  binding->group_y = group / binding->values.across;
  binding->group_x = group - binding->group_y * binding->values.across;
  binding->common = common;
}
#else
#define COMMON args
#define GROUP_X GRID_X
#define GROUP_Y GRID_Y
typedef Arguments Binding;
#endif
