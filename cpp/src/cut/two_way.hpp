// Improving a split by moving one vertex at a time.
#pragma once

#include "cut/heap.hpp"
#include "cut/split.hpp"

namespace eigencut {

/// Fiduccia and Mattheyses's method: move the best vertex that has not yet moved, even at a loss,
/// and in the end go back to the best split seen. Only vertices near the boundary are looked at.
class TwoWayMoves {
public:
    TwoWayMoves(Level level, const SplitGoal& goal, Split& split, const Context& context);

    /// Repeats such passes while they pay. The split never gets worse.
    void improve();
    /// Moves all these vertices, unless that makes the split worse. Returns whether they moved.
    bool try_moving(std::span<const Index> vertices);

private:
    struct Record {
        double gain;  ///< By how much the cut weight falls if it moves.
        Index vertex;
        Index n_across;  ///< Its neighbours on the other side.
        Index moved_in_pass;
    };

    Index slot(Index vertex);
    void enqueue(Index slot);
    template <bool Requeue>
    void move(Index slot);
    void queue_boundary();
    int choose_side();
    bool pass();
    bool keep_if_better(double old_weight, const SideMasses& old_mass);
    void undo_to(std::size_t n_moves);
    void remeasure();

    Level level_;
    const SplitGoal& goal_;
    Split& split_;
    const Context& context_;
    Buffer<Index> slot_of_;  ///< Each vertex's record, or -1.
    std::vector<Record> records_;
    std::array<GainHeap, 2> queues_;
    std::vector<Index> moves_;
    std::array<Index, 2> size_{};
    SideMasses gain_per_mass_{};
    bool queues_all_ = false;
    Index pass_ = 0;
    Index next_unqueued_ = 0;
};

}  // namespace eigencut
