#pragma once

// Sets of nodes that any work-items may join at once. A node's link is how far back another of its set is, or
// 0 for the first, which is the root. No link is read or written beyond the node `last`.

#define LINK(node) &links[min(node, last)]
// LLVM would make a slow fence of an atomic that plainly changes nothing.
#define READ_LINK(node) atomic_cmpxchg(LINK(node), 0, 0)

uint find_root(global uint* links, uint last, uint node) {
    while (node != 0) {
        const uint back = READ_LINK(node);
        if (back == 0) break;
        const uint further = node == back ? 0 : READ_LINK(node - back);
        if (further != 0) atomic_max(LINK(node), back + further);  // halves the path
        node -= back + further;
    }
    return node;
}

void join(global uint* links, uint last, uint one, uint two) {
    do {
        const uint2 roots = (uint2)(find_root(links, last, one), find_root(links, last, two));
        one = max(roots.x, roots.y);
        two = min(roots.x, roots.y);
    } while (one != two && atomic_cmpxchg(LINK(one), 0, one - two) != 0);
}
