// Union-find.
#pragma once

#include <algorithm>
#include <numeric>

#include "eigencut/arrays.hpp"

namespace eigencut {

/// Starts with each of n items in a set of its own.
class DisjointSets {
public:
    explicit DisjointSets(Index n) : parents_(n), count_(n) {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    Index count() const { return count_; }

    /// The first item of the item's set.
    Index root(Index item) {
        while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
        return item;
    }

    /// Returns whether they were apart.
    bool join(Index a, Index b) {
        if (parents_[a] == parents_[b]) return false;
        a = root(a);
        b = root(b);
        parents_[std::max(a, b)] = std::min(a, b);
        count_ -= Index(a != b);
        return a != b;
    }

private:
    Buffer<Index> parents_;
    Index count_;
};

}  // namespace eigencut
