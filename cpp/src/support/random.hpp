// Random numbers by counter: any draw can be made on any thread, in any order.
#pragma once

#include <cstdint>
#include <numeric>

#include "eigencut/run.hpp"

namespace eigencut {

/// Scrambles 64 bits one to one, with SplitMix64's constants.
inline std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

class Random {
public:
    explicit Random(std::uint64_t seed) : key_(scramble(seed + step)) {}

    /// An independent sequence.
    Random stream(std::uint64_t number) const { return Random(~bits(number)); }

    std::uint64_t bits(std::uint64_t counter) const { return scramble(key_ + counter * step); }
    /// In [0, 1).
    double uniform(std::uint64_t counter) const { return double(bits(counter) >> 11) * 0x1p-53; }
    /// In [0, bound).
    Index below(std::uint64_t counter, Index bound) const {
        return Index(((bits(counter) >> 32) * std::uint64_t(bound)) >> 32);
    }

private:
    static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;
    std::uint64_t key_;
};

/// Calls visit(i) for each i in [0, n), from 0 and in long strides, for as long as it returns true.
/// It stands in for a random order.
template <class Visit>
void for_scattered(Index n, const Visit& visit) {
    constexpr double golden_section = 0.618;
    auto stride = Index(n * golden_section);
    while (std::gcd(stride, n) > 1) ++stride;
    for (Index step = 0, i = 0; step < n && visit(i); ++step)
        i += i < n - stride ? stride : stride - n;
}

}  // namespace eigencut
