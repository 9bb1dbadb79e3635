// Times the mandelbrot library in each folder that is named, against the first. Fails if their results differ.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <dlfcn.h>
#include <string>
#include <vector>

using Kernel = bool(float* real, float* imaginary, float limit, float* rounds, uint64_t N);

constexpr int side = 512, limit = 256, repeats = 15;

int main(int count, char** folders) {
    std::vector<float> real, imaginary, expected;
    for (int pixel = 0; pixel < side * side; ++pixel) {
        real.push_back(-2.0f + 3.0f * (pixel % side) / side);
        imaginary.push_back(-1.5f + 3.0f * (pixel / side) / side);
    }
    std::printf("mandelbrot, %d x %d, limit %d, one thread, least processor time of %d runs\n", side, side, limit, repeats);
    double first = 0;
    for (int index = 1; index < count; ++index) {
        void* library = dlopen((folders[index] + std::string("/libvecpy_mandelbrot.so")).c_str(), RTLD_NOW);
        if (!library) {
            std::fprintf(stderr, "%s\n", dlerror());
            return 1;
        }
        Kernel* kernel = reinterpret_cast<Kernel*>(dlsym(library, "mandelbrot"));
        std::vector<float> rounds(real.size());
        double least = 1e9;
        for (int run = 0; run < repeats; ++run) {
            const std::clock_t start = std::clock();
            kernel(real.data(), imaginary.data(), limit, rounds.data(), rounds.size());
            least = std::min(least, 1000.0 * (std::clock() - start) / CLOCKS_PER_SEC);
        }
        if (index == 1) {
            first = least;
            expected = rounds;
        }
        if (rounds != expected) {
            std::fprintf(stderr, "%s and %s give different results\n", folders[1], folders[index]);
            return 1;
        }
        std::printf("%-8s %6.1f ms  %4.1f times as fast\n", folders[index], least, first / least);
    }
}
