// From points to clusters, on three far-apart squares of 5 by 5 points.
#include <Eigen/Core>

#include "check.hpp"
#include "eigencut/cluster.hpp"
#include "eigencut/embed.hpp"
#include "eigencut/kmeans.hpp"
#include "eigencut/similarity.hpp"

using eigencut::Method;

int main() {
    constexpr int n = 75;
    Eigen::Matrix<double, Eigen::Dynamic, 2, Eigen::RowMajor> points(n, 2);
    std::vector<eigencut::Index> squares(n);
    for (int i = 0; i < n; ++i) {
        const int row = i % 25 / 5;
        squares[i] = i / 25;
        points.row(i) << 100 * squares[i] + i % 5, row;
    }

    const auto centres = eigencut::kmeans(std::span(points.data(), points.size()), 2, 3);
    check(centres.labels == squares);
    check_close(centres.centers(1, 0), 102);
    check_close(centres.inertia, n * (2 + 2));  // 0 to 4 have variance 2.

    const auto graph = eigencut::similarity_graph(points);
    for (const Method method :
         {Method::automatic, Method::unnormalized, Method::normalized, Method::random_walk})
        check(eigencut::cluster(graph, 3, {.method = method}).labels == squares);
    check(eigencut::cluster(graph, eigencut::auto_clusters).labels == squares);
    check(eigencut::cluster_each(graph, std::vector{2, 3})[1].labels == squares);
    const auto [clusters, used] = eigencut::cluster_points(points, eigencut::auto_clusters);
    check(clusters.labels == squares);
    check(std::ranges::count(clusters.outliers, 0) == n);
    check(used.provenance().n_neighbors == 10 && used.provenance().column_scales.empty());
    check(eigencut::embed(graph, 2).rows.rows == n);

    const auto lattice = eigencut::similarity_graph(
        points, {.kind = eigencut::Kind::radius, .gamma = 2.0, .radius = 1.1});
    check(lattice.n_edges() == 3 * 40);
    check_close(lattice.degrees()[0], 2 * std::exp(-2));

    const std::vector<float> image{0, 0, 9, 9, 0, 0, 9, 9};
    const auto pixels = eigencut::grid_graph(image, {2, 4});
    check(eigencut::cluster(pixels, 2).labels == std::vector{0, 0, 1, 1, 0, 0, 1, 1});
}
