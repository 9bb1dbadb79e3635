// A run of elements. It has cells of its own for the fuses, so that threads share nothing that they write.
struct Part {
    KernelArgs args;
    std::thread thread;$CELLS$
};

// Each thread takes a run of whole vectors, and the scalar code takes the tail.
bool $RUN$(const KernelArgs& all) {
    if (all.N == 0) return true;
    if ($CHECKS$) return false;
    const uint64_t width = $LANES$;
    const uint64_t vectors = all.N / width;
    const uint64_t threads = std::min<uint64_t>(vectors, $THREADS$);
    std::vector<Part> parts(threads + 1);
    uint64_t first = 0;
    for (uint64_t t = 0; t <= threads; ++t) {
        KernelArgs& args = parts[t].args = all;
        args.N = t < threads ? (vectors + t) / threads * width : all.N - first;$POINTERS$
        first += args.N;
    }
    for (uint64_t t = 1; t < threads; ++t) {
        try {
            parts[t].thread = std::thread($WORKER$, &parts[t].args);
        } catch (...) {
            // The system has no thread to give.
            $WORKER$(&parts[t].args);
        }
    }
    if (threads > 0) $WORKER$(&parts[0].args);
    $SCALAR$(&parts[threads].args);
    for (Part& part : parts) {
        if (part.thread.joinable()) part.thread.join();$RESULTS$
    }
    return true;
}
