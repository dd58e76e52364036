// A labelling into any number of parts, kept up to date as vertices move.
#pragma once

#include <array>
#include <limits>

#include "cut/coarsen.hpp"

namespace eigencut {

struct Move {
    Index to = -1;                                           ///< Negative if there is no move.
    double gain = -std::numeric_limits<double>::infinity();  ///< The fall in cut weight.
};

class Parts {
public:
    /// A vertex's edges into one part.
    struct Link {
        Index part;
        Index n_edges;
        double weight;
    };

    /// The edges between two parts.
    struct Contact {
        std::array<Index, 2> part;
        double weight = 0;
        std::span<const Index> vertices;
    };

    struct Contacts {
        Buffer<Contact> list;    ///< Ordered by their parts, of which the lower comes first.
        Buffer<Index> vertices;  ///< What the list points into.
    };

    /// No part should have more mass than `limit`.
    Parts(Level level, Labelling labelling, Index n_parts, double limit, const Context& context);

    Level level() const { return level_; }
    Index count() const { return Index(mass_.size()); }
    double limit() const { return limit_; }
    double mass(Index part) const { return mass_[part]; }
    double room(Index part) const { return limit_ - mass_[part]; }
    Index size(Index part) const { return size_[part]; }
    Index part_of(Index vertex) const { return labels_[vertex]; }
    std::span<const Index> labels() const { return labels_; }
    /// The mass above the limit, over all parts.
    double overload() const;

    /// Valid until the next call that is not const.
    std::span<Link> links(Index vertex);
    std::vector<Index> boundary();
    Contacts contacts(const Context& context) const;

    /// The best move to a neighbouring part that is allowed, or else to `fallback`. No move empties
    /// a part. Among equal gains it takes the lighter part.
    template <class Allowed>
    Move best_move(Index vertex, const Allowed& allowed, Index fallback = -1) {
        if (size_[labels_[vertex]] == 1) return {};
        Move best{fallback, 0};
        double inside = 0;
        for (const Link& link : links(vertex)) {
            if (link.part == labels_[vertex]) {
                inside = link.weight;
            } else if (allowed(link.part) &&
                       (best.to < 0 || link.weight > best.gain ||
                        (link.weight == best.gain && mass_[link.part] < mass_[best.to]))) {
                best = {link.part, link.weight};
            }
        }
        return best.to < 0 ? Move{} : Move{best.to, best.gain - inside};
    }

    void move(Index vertex, Index to);
    Labelling release() &&;

private:
    struct Record {
        Index vertex;
        Index first_link;
        Index n_links;
    };

    Record& record(Index vertex);
    void add_edge(Record& record, Index part, double weight);

    Level level_;
    double limit_;
    Buffer<Index> labels_;
    std::vector<double> mass_;
    std::vector<Index> size_;
    // Only vertices that have been near the boundary have a record.
    Buffer<Index> record_of_;
    Buffer<Record> records_;
    Buffer<Link> links_;
    Buffer<Index> link_to_;  // Each part's link in the last record that was made with one.
};

}  // namespace eigencut
