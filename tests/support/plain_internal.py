"""The centroid and pairwise indices straight from their definitions, with whole matrices."""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist


def of_distances(matrix, labels):
    """The indices that need only the square matrix of distances."""
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    n, sizes = len(labels), np.array([len(group) for group in groups])
    upper = np.triu_indices(n, 1)
    pairs, apart = matrix[upper], (labels[:, None] != labels)[upper]
    inside = [matrix[np.ix_(group, group)] for group in groups]
    crossing = [matrix[np.ix_(one, other)] for one, other in combinations(groups, 2)]
    mean_inside = np.array([block.sum() / max(1, block.size - len(block)) for block in inside])

    widths = np.zeros(n)
    for group in (group for group in groups if len(group) > 1):
        own = matrix[np.ix_(group, group)].sum(1) / (len(group) - 1)
        other = np.min([matrix[np.ix_(group, g)].mean(1) for g in groups if g is not group], axis=0)
        widths[group] = (other - own) / np.maximum(own, other)
    within = np.average(mean_inside, weights=sizes * (sizes > 1))
    foreign = np.where(labels[:, None] != labels, matrix, np.inf).min(1)
    separations, spreads = _dunn_terms(inside, crossing, mean_inside)
    return _dunn_family(separations, spreads) | {
        "silhouette": widths.mean(),
        "silhouette_cluster_mean": np.mean([widths[group].mean() for group in groups]),
        "hubert_gamma": (pairs * apart).mean(),
        "normalized_hubert_gamma": np.corrcoef(pairs, apart)[0, 1],
        "mcclain_rao": pairs[~apart].mean() / pairs[apart].mean(),
        "mean_within_distance": within,
        "mean_between_distance": pairs[apart].mean(),
        "within_between_ratio": within / pairs[apart].mean(),
        "max_diameter": spreads[1],
        "min_separation": separations[1],
        "separation_index": np.sort(foreign)[: n // 10].mean(),
        "medoid_cost": sum(block.sum(1).min() for block in inside) / n,
    }


def _dunn_terms(inside, crossing, mean_inside):
    separations = {
        1: min(block.min() for block in crossing),
        2: min(block.max() for block in crossing),
        3: min(block.mean() for block in crossing),
        6: min(max(block.min(0).max(), block.min(1).max()) for block in crossing),
    }
    return separations, {1: max(block.max() for block in inside), 2: mean_inside.max()}


def _dunn_family(separations, spreads):
    family = {f"gdi{i}{j}": a / b for i, a in separations.items() for j, b in spreads.items()}
    return {"dunn" if name == "gdi11" else name: value for name, value in family.items()}


def of_coordinates(data, labels):
    """Those, and the ones that need centroids."""
    codes = np.unique(labels, return_inverse=True)[1]
    groups = [data[codes == code] for code in range(codes.max() + 1)]
    (n, p), k, sizes = data.shape, len(groups), np.bincount(codes)
    means = np.array([group.mean(0) for group in groups])
    to_means, gaps = cdist(data, means), cdist(means, means)
    own = to_means[np.arange(n), codes]
    other = np.where(codes[:, None] == np.arange(k), np.inf, to_means).min(1)
    radii, errors = np.bincount(codes, own) / sizes, np.bincount(codes, own**2)
    off = gaps + np.diag(np.full(k, np.inf))
    centred = data - data.mean(0)
    total = centred.T @ centred
    scatters = [(group - group.mean(0)).T @ (group - group.mean(0)) for group in groups]
    within = sum(scatters)
    between = total - within
    sse, bss, shares = np.trace(within), np.trace(between), np.diag(between) / np.diag(total)
    norms = np.array([np.linalg.norm(group.var(0)) for group in groups])
    scat = norms.mean() / np.linalg.norm(data.var(0))
    dis = gaps.max() / off.min() * (1 / gaps.sum(1)).sum()
    pairs = list(combinations(range(k), 2))

    def davies_bouldin(spread, power):
        return ((spread[:, None] + spread) / off**power).max(1).mean()

    matrix = cdist(data, data)
    inside = [cdist(group, group) for group in groups]
    mean_inside = np.array([block.sum() / max(1, block.size - len(block)) for block in inside])
    separations, spreads = _dunn_terms(
        inside, [cdist(groups[i], groups[j]) for i, j in pairs], mean_inside
    )
    separations[4] = off.min()
    separations[5] = min(np.average(radii[[i, j]], weights=sizes[[i, j]]) for i, j in pairs)
    spreads[3] = 2 * radii.max()
    nearest = np.array(
        [min((to_means[codes == i, j] ** 2).mean() for i in range(k) if i != j) for j in range(k)]
    )
    beta = ((means - means.mean(0)) ** 2).sum(1).mean()
    ratio = np.linalg.det(total) / np.linalg.det(within)
    margins = np.maximum(0, sizes - np.bincount(codes, own / other))
    to_mean = np.linalg.norm(centred, axis=1).sum()
    variances = errors / sizes

    return (
        of_distances(matrix, labels)
        | _dunn_family(separations, spreads)
        | {
            "sse": sse,
            "mean_sse": sse / n,
            "ball_hall": variances.mean(),
            "sse_per_cluster": sse / k,
            "mean_centroid_distance": own.mean(),
            "r_squared": bss / (bss + sse),
            "calinski_harabasz": bss / (k - 1) / (sse / (n - k)),
            "wb_index": k * sse / bss,
            "log_ss_ratio": np.log(bss / sse),
            "davies_bouldin": davies_bouldin(radii, 1),
            "davies_bouldin_rms": davies_bouldin(np.sqrt(variances), 1),
            "davies_bouldin_squared": davies_bouldin(variances, 2),
            "xie_beni": sse / n / off.min() ** 2,
            "xie_beni_pointwise": sse / n / separations[1] ** 2,
            "xie_beni_star": variances.max() / off.min() ** 2,
            "pbm": (gaps.max() * to_mean / k / own.sum()) ** 2,
            "wemmert_gancarski": margins.sum() / n,
            "ratkowsky_lance": np.sqrt(shares.mean() / k),
            "ratkowsky_lance_mean_root": np.sqrt(shares).mean() / np.sqrt(k),
            "sd_scat": scat,
            "sd_dis": dis,
            "partition_separation": (sizes / sizes.max() - np.exp(-(off.min(1) ** 2) / beta)).sum(),
            "simplified_silhouette": (
                (other - own) / np.maximum(own, other) * (sizes > 1)[codes]
            ).mean(),
            "centroid_silhouette": ((nearest - variances) / np.maximum(nearest, variances)).mean(),
            "dunn_centroid_radius": off.min() / own.max(),
            "det_ratio": ratio,
            "log_det_ratio": n * np.log(ratio),
            "ksq_det_w": k**2 * np.linalg.det(within),
            "trace_wib": np.trace(np.linalg.solve(within, between)),
            "trace_cov_w": np.trace(np.cov(within)) if p > 1 else np.nan,
            "cluster_size_entropy": -(sizes / n) @ np.log(sizes / n),
        }
    )
