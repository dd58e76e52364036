#include "similarity/nearest.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace eigencut {
namespace {

constexpr auto precedes = [](const Neighbor& a, const Neighbor& b) {
    return a.reduced < b.reduced || (a.reduced == b.reduced && a.point < b.point);
};

}  // namespace

void Nearest::reset(std::int32_t k, double radius) {
    k_ = capacity_ = k;
    kept_.clear();
    set_last({INT32_MAX, radius});
}

std::span<const Neighbor> Nearest::finish() {
    if (k_ == 0) return kept_;
    if (kept_.size() > k_) trim();
    std::ranges::sort(kept_, precedes);
    return kept_;
}

void Nearest::trim() {
    std::ranges::nth_element(kept_, kept_.begin() + std::ptrdiff_t(k_) - 1, precedes);
    kept_.resize(k_);
    set_last(kept_.back());
    capacity_ = 2 * k_;
}

void Nearest::set_last(Neighbor last) {
    last_ = last;
    beyond_last_ = std::nextafter(last.reduced, std::numeric_limits<double>::infinity());
}

}  // namespace eigencut
