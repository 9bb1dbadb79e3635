// Calls, a table, globals and a symbol from another file: all that needs a linker.
__constant float table[4] = {1, 2, 3, 5};
__global int counter;
__global int start = 4;
__global int *__global pointer = &start;
extern __global int outside __attribute__((visibility("default")));

__attribute__((noinline)) static float scaled(float x, int i) { return x * table[i & 3]; }

__attribute__((noinline)) float picked(float x) {
    float values[40];
    for (int i = 0; i < 40; i++) values[i] = x * i;
    return values[(int)x] + scaled(x, counter);
}

kernel void first(global float *out, int index) {
    local float shared[64];
    shared[index] = out[1];
    out[index] = picked(out[0]) + shared[2] + scaled(out[2], index) + *pointer + outside;
    counter++;
}

kernel void second(global double *out, double factor) { out[__builtin_amdgcn_workitem_id_x()] *= factor; }
