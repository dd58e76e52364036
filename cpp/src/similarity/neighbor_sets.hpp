// Neighbourhoods as sets, which tell who is a mutual neighbour and how many two points share.
//
// Each set holds a point and its neighbours. Short lists are compared member by member, in k steps.
// Long ones become the non-zero words of bit sets, with the points numbered so that close ones
// share words. Comparing two then takes far fewer than k steps, and never more than n / 64.
#pragma once

#include <vector>

#include "similarity/search.hpp"

namespace eigencut {

class NeighborSets {
public:
    NeighborSets(const Neighborhoods& near, const Context& context);

    /// The point at this place in an order that keeps the sets it needs in the cache.
    Index point(Index place) const { return order_.empty() ? place : order_[place]; }

    /// Calls use(rank, mutual, n_shared) for each neighbour of the point. n_shared(true) is the
    /// size of the intersection of their sets; n_shared(false) may save the count, and return 0.
    template <class Use>
    void compare(Index point, const Use& use) const {
        sets_.empty() ? compare_lists(point, use) : compare_bits(point, use);
    }

private:
    struct Storage {
        std::vector<Index> places;
        std::vector<std::uint64_t> words;
    };

    template <class Use>
    void compare_lists(Index point, const Use& use) const {
        constexpr std::uint8_t neighbor_mark = 1;
        constexpr std::uint8_t own_mark = 2;
        std::vector<std::uint8_t>& marks = marks_[context_.worker()];
        marks.resize(near_.size());
        std::uint8_t* mark = marks.data();
        for (const Index other : near_.of(point)) mark[other] = neighbor_mark;
        mark[point] = own_mark;
        for (Index rank = 0; const Index other : near_.of(point)) {
            Index total = mark[other];
            Index seen = 0;
            for (const Index member : near_.of(other)) {
                total += mark[member];
                seen |= mark[member];
            }
            const bool mutual = (seen & own_mark) != 0;
            use(rank++, mutual, [=](bool) { return total - Index(mutual); });
        }
        for (const Index other : near_.of(point)) mark[other] = 0;
        mark[point] = 0;
    }

    template <class Use>
    void compare_bits(Index point, const Use& use) const {
        const auto count_shared = set_kernels().count_shared;
        const BitSet& own = sets_[point];
        const auto [place, bit] = position(point);
        std::uint64_t* words = empty_set();
        for (Index i = 0; i < own.size; ++i) words[own.places[i]] = own.words[i];
        for (Index rank = 0; const Index other : near_.of(point)) {
            const BitSet& set = sets_[other];
            Index at = 0;
            for (Index left = set.size; left > 1; left -= left / 2)
                at += Index(set.places[at + left / 2] <= place) * (left / 2);
            const bool mutual = set.places[at] == place && (set.words[at] & bit) != 0;
            use(rank++, mutual, [&](bool wanted) { return wanted ? count_shared(set, words) : 0; });
        }
        for (Index i = 0; i < own.size; ++i) words[own.places[i]] = 0;
    }

    /// The place of the point's word, and its bit there.
    std::pair<Index, std::uint64_t> position(Index point) const {
        const auto number = std::uint32_t(number_of_[point]);
        return {number / word_size, std::uint64_t(1) << number % word_size};
    }
    void number_points();
    Storage store(Index begin, Index end);
    /// This thread's room for all the words of a set, which it must leave empty.
    std::uint64_t* empty_set() const;

    static constexpr Index word_size = 64;

    const Neighborhoods& near_;
    const Context& context_;
    std::vector<Index> order_;
    std::vector<Index> number_of_;
    std::vector<BitSet> sets_;
    std::vector<Storage> storage_;
    mutable std::vector<std::vector<std::uint8_t>> marks_;
    mutable std::vector<std::vector<std::uint64_t>> words_;
};

}  // namespace eigencut
