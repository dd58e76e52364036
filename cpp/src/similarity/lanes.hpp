// Lane-wise helpers for this folder's *.simd.cpp files, which alone may include this.
#pragma once

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "support/simd.hpp"

namespace eigencut {
namespace {

using Doubles = Vector<double>;

/// A bit for each lane in which a < b.
template <class V>
[[gnu::always_inline]] inline unsigned below(V a, V b) {
    [[maybe_unused]] constexpr bool single = sizeof(a[0]) == sizeof(float);
#if defined(__AVX512F__)
    if constexpr (single)
        return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
    else
        return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
#elif defined(__AVX2__)
    return single ? _mm256_movemask_ps(__m256(a < b)) : _mm256_movemask_pd(__m256d(a < b));
#elif defined(__x86_64__)
    return single ? _mm_movemask_ps(__m128(a < b)) : _mm_movemask_pd(__m128d(a < b));
#else
    unsigned bits = 0;
    for (unsigned lane = 0; lane < sizeof(V) / sizeof(a[0]); ++lane)
        bits |= unsigned(a[lane] < b[lane]) << lane;
    return bits;
#endif
}

template <class V>
[[gnu::always_inline]] inline V larger(V a, V b) {
    return a > b ? a : b;
}

/// What a difference in one coordinate adds to a reduced distance.
template <bool Manhattan, class V>
[[gnu::always_inline]] inline V term(V difference) {
    return Manhattan ? larger(difference, -difference) : difference * difference;
}

}  // namespace
}  // namespace eigencut
