// Intersects bit sets. Only the wider instruction sets count the bits of a word in one step.
#include "similarity/kernels.hpp"

namespace eigencut {
namespace {

std::int32_t count_shared(const BitSet& set, const std::uint64_t* words) {
    std::int32_t count = 0;
    for (std::int32_t i = 0; i < set.size; ++i)
        count += __builtin_popcountll(set.words[i] & words[set.places[i]]);
    return count;
}

}  // namespace

const SetKernels EIGENCUT_ISA::set_kernels = {count_shared};

}  // namespace eigencut
