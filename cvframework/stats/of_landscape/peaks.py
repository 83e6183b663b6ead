"""Whether each territory is one piece, by raising the reach until its parts have all merged."""

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.runtime.compiled import compiled
from cvframework.stats.definition import statistic
from cvframework.stats.of_distances.ties import TIE
from cvframework.stats.of_landscape.linkage import link
from cvframework.stats.of_landscape.territories import Territories, territories


@statistic(territories)
def second_peaks(land: Territories) -> Floats:
    """The largest excess mass of the lesser part in any merge, in standard errors."""
    landscape, codes = land.landscape, land.partition.codes
    order, children, levels = link(landscape.distances, landscape.cores, codes)
    volumes, masses = landscape.volumes(levels), landscape.masses[order]
    return _second_peaks(children, levels, volumes, masses, codes[order])


@compiled
def _second_peaks(
    children: Ints, levels: Floats, volumes: Floats, masses: Floats, codes: Ints
) -> Floats:
    points, found = len(masses), np.zeros(codes.max() + 1)
    owners = np.concatenate((codes, codes[1:]))
    mass, room, peak = np.zeros(len(levels)), np.zeros(len(levels)), np.zeros(len(levels))
    mass[:points], room[:points] = masses, masses * volumes[:points]
    for node in range(points, len(levels)):
        if levels[node] == np.inf:
            break
        for part in children[node - points]:
            mass[node] += mass[part]
            room[node] += room[part]
            # Merges at one level are one event, so a part made at this level keeps its peak.
            if levels[node] > levels[part] * TIE and volumes[node]:
                peak[part] = (mass[part] - room[part] / volumes[node]) / np.sqrt(mass[part])
        left, right = children[node - points]
        peak[node], owners[node] = max(peak[left], peak[right]), owners[left]
        found[owners[node]] = max(found[owners[node]], min(peak[left], peak[right]))
    return found
