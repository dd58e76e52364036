#include "similarity/neighbor_sets.hpp"

#include "graph/adjacency.hpp"

namespace eigencut {

NeighborSets::NeighborSets(const Neighborhoods& near, const Context& context)
    : near_(near), context_(context), marks_(context.n_threads()), words_(context.n_threads()) {
    constexpr Index longest_list = 64;
    if (near.k() <= longest_list) return;
    number_points();
    sets_.resize(near.size());
    storage_ = context.map_chunks(near.size(), Adjacency::rows_per_task(1, near.k()),
                                  std::bind_front(&NeighborSets::store, this));
}

// A point without a number takes the next, and its nearest such neighbours fill the word.
void NeighborSets::number_points() {
    number_of_.assign(near_.size(), -1);
    const auto take = [&](Index point) {
        if (number_of_[point] >= 0) return;
        number_of_[point] = Index(order_.size());
        order_.push_back(point);
    };
    Pacer pacer(context_);
    for (Index i = 0; i < near_.size(); ++i) {
        if (number_of_[i] >= 0) continue;
        pacer.add(near_.k());
        take(i);
        for (Index rank = 0; rank < near_.k() && order_.size() % word_size != 0; ++rank)
            take(near_.points(i, rank));
    }
}

NeighborSets::Storage NeighborSets::store(Index begin, Index end) {
    const auto points = std::span(order_).subspan(begin, end - begin);
    Storage stored;
    std::uint64_t* all = empty_set();
    for (const Index point : points) {
        const auto first = std::ssize(stored.places);
        const auto insert = [&](Index member) {
            const auto [place, bit] = position(member);
            if (all[place] == 0) stored.places.push_back(place);
            all[place] |= bit;
        };
        insert(point);
        for (const Index other : near_.of(point)) insert(other);
        const auto places = std::span(stored.places).subspan(first);
        std::ranges::sort(places);
        for (const Index place : places) stored.words.push_back(std::exchange(all[place], 0));
        sets_[point].size = Index(places.size());
    }
    std::size_t at = 0;
    for (const Index point : points) {
        sets_[point].places = &stored.places[at];
        sets_[point].words = &stored.words[at];
        at += sets_[point].size;
    }
    return stored;
}

std::uint64_t* NeighborSets::empty_set() const {
    std::vector<std::uint64_t>& words = words_[context_.worker()];
    words.resize(chunk_count(near_.size(), word_size));
    return words.data();
}

}  // namespace eigencut
