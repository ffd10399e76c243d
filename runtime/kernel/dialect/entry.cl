#if CUDA
extern "C" __global__ void __launch_bounds__(THREADS) KERNEL_NAME(const __grid_constant__ Arguments arguments, HANDLE_PARAMS) {
  extern __shared__ __align__(16) uint shared[];
#if EARLY_LAUNCH
  // Waits for the kernel before, then lets the next be set up. No memory may be touched above this. Compilers may lift
  // read-only loads and fetches over a wait, but not over a return that they cannot rule out.
  uint groups;
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents; mov.u32 %0, %%nctaid.x;" : "=r"(groups) : : "memory");
  if (groups == 0) return;
#endif
#else
__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void KERNEL_NAME(const Arguments arguments, HANDLE_PARAMS) {
  __local uint shared[SHARED_WORDS] __attribute__((aligned(16)));
#endif
#if TABLED
  Binding found;
  find_binding(&found, &arguments, uploaded_tables);
  const Binding* args = &found;
#else
  const Binding* args = &arguments;
#endif
  k_kernel(CONTEXT, shared);
}
