#include "similarity/nearest.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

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
    distribute();
    for (std::uint32_t begin = 0; const std::uint32_t end : ends_)
        std::sort(kept_.begin() + std::exchange(begin, end), kept_.begin() + end, precedes);
    return kept_;
}

// Orders the points by buckets of equal width.
void Nearest::distribute() {
    constexpr std::size_t fewest_points = 32;
    constexpr std::size_t points_per_bucket = 2;
    ends_.assign(1, std::uint32_t(kept_.size()));
    if (kept_.size() < fewest_points) return;
    double low = kept_[0].reduced;
    double high = low;
    for (const Neighbor& near : kept_) {
        low = std::min(low, near.reduced);
        high = std::max(high, near.reduced);
    }
    const std::size_t n_buckets = kept_.size() / points_per_bucket;
    const double scale = double(n_buckets - 1) / (high - low);
    if (!std::isfinite(scale)) return;
    const auto bucket = [=](const Neighbor& near) {
        return std::int32_t((near.reduced - low) * scale);
    };
    ends_.assign(n_buckets, 0);
    for (const Neighbor& near : kept_) ++ends_[bucket(near)];
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), 0U);
    spare_.resize(kept_.size());
    for (const Neighbor& near : kept_) spare_[ends_[bucket(near)]++] = near;
    kept_.swap(spare_);
}

void Nearest::trim() {
    distribute();
    const auto end = std::ranges::lower_bound(ends_, k_);
    const auto first = kept_.begin();
    std::nth_element(first + (end == ends_.begin() ? 0 : end[-1]), first + std::ptrdiff_t(k_) - 1,
                     first + *end, precedes);
    kept_.resize(k_);
    set_last(kept_.back());
    capacity_ = 2 * k_;
}

void Nearest::set_last(Neighbor last) {
    last_ = last;
    beyond_last_ = std::nextafter(last.reduced, std::numeric_limits<double>::infinity());
}

}  // namespace eigencut
