#include "similarity/copies.hpp"

#include <bit>

#include "graph/adjacency.hpp"
#include "support/labels.hpp"
#include "support/random.hpp"

namespace eigencut {
namespace {

// Writes numbers that are the same for equal points, and only for them.
void describe(const Cloud& points, Index point, std::vector<double>& numbers) {
    if (points.is_sparse()) {
        numbers.clear();
        for (const auto [column, value] : points.entries(point))
            numbers.insert(numbers.end(), {double(column), value * points.factor(point)});
    } else {
        numbers.resize(points.dimension());
        points.read(point, numbers.data());
    }
    if (points.metric() != Metric::cosine) return;
    const std::size_t step = points.is_sparse() ? 2 : 1;
    for (std::size_t i = step - 1; i < numbers.size(); i += step) numbers[i] = float(numbers[i]);
}

std::uint64_t hash_of(std::span<const double> numbers) {
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < numbers.size(); ++i)  // Adding 0 turns -0 into 0.
        hash += scramble(std::bit_cast<std::uint64_t>(numbers[i] + 0.0) + i);
    return hash;
}

}  // namespace

Buffer<Index> find_originals(const Cloud& points, const Context& context) {
    const Index n = points.size();
    const Index n_buckets = chunk_count(n, default_grain);
    Buffer<std::uint32_t> hashes(n);
    Buffer<Index> bucket_of(n);
    Buffer<Index> originals(n);
    // Equal lists of neighbours do not make points equal.
    if (points.is_sparse() && points.metric() == Metric::precomputed) {
        std::iota(originals.begin(), originals.end(), 0);
        return originals;
    }
    const Index grain = Adjacency::rows_per_task(n, points.n_entries());
    context.for_chunks(n, grain, [&](Index begin, Index end) {
        std::vector<double> numbers;
        for (Index i = begin; i < end; ++i) {
            describe(points, i, numbers);
            const std::uint64_t hash = hash_of(numbers);
            hashes[i] = std::uint32_t(hash);
            bucket_of[i] = Index((hash >> 32) * n_buckets >> 32);
            originals[i] = i;
        }
    });

    // Each bucket has a hash table of its own, which fits the cache.
    const Groups buckets = group_by_label(bucket_of, n_buckets);
    context.for_each(n_buckets, [&](Index bucket) {
        struct Slot {
            std::uint32_t hash = 0;
            Index point = -1;
        };
        std::vector<Slot> table(std::bit_ceil(3 * buckets[bucket].size()));
        std::vector<double> numbers;
        std::vector<double> others;
        Pacer pacer(context);
        const auto holds = [&](const Slot& slot, Index point) {
            if (slot.hash != hashes[point]) return false;
            describe(points, point, numbers);
            describe(points, slot.point, others);
            pacer.add(std::ssize(numbers));
            return numbers == others;
        };
        for (const Index point : buckets[bucket]) {
            std::size_t at = hashes[point] & (table.size() - 1);
            while (table[at].point >= 0 && !holds(table[at], point))
                at = (at + 1) & (table.size() - 1);
            if (table[at].point < 0)
                table[at] = {hashes[point], point};
            else
                originals[point] = table[at].point;
        }
    });
    return originals;
}

}  // namespace eigencut
