//! Each algorithm on every graph of four nodes, against its definition, and on deep graphs.

use rewave_graph::{
    Components, Dominators, Groups, LoopForest, back_edges, loop_depths, reverse_postorder,
};

type Edges = [Vec<u32>];

fn all_graphs() -> impl Iterator<Item = Vec<Vec<u32>>> {
    (0..1u32 << 16).map(|bits| {
        let row = |from: u32| (0..4).filter(|to| bits >> (4 * from + to) & 1 == 1).collect();
        (0..4).map(row).collect()
    })
}

/// The control-flow graphs: those in which nothing leads to node 0.
fn flow_graphs() -> impl Iterator<Item = Vec<Vec<u32>>> {
    all_graphs().filter(|edges| edges.iter().all(|row| !row.contains(&0)))
}

fn pairs() -> impl Iterator<Item = (u32, u32)> {
    (0..16).map(|pair| (pair / 4, pair % 4))
}

/// A mask of the nodes that paths of at least one edge lead to, without entering those `avoided`.
fn reach(edges: &Edges, from: u32, avoided: u32) -> u32 {
    let mut reached = 0;
    let mut worklist = edges[from as usize].clone();
    while let Some(node) = worklist.pop() {
        if (reached | avoided) >> node & 1 == 0 {
            reached |= 1 << node;
            worklist.extend(&edges[node as usize]);
        }
    }
    reached
}

fn dominates(edges: &Edges, above: u32, below: u32) -> bool {
    let is_reached = |avoided| (reach(edges, 0, avoided) | 1 & !avoided) >> below & 1 == 1;
    is_reached(0) && (above == 0 || !is_reached(1 << above))
}

#[test]
fn components_agree_with_reachability() {
    for edges in all_graphs() {
        let reach = [0, 1, 2, 3].map(|from| reach(&edges, from, 0));
        let reaches = |a: u32, b: u32| reach[a as usize] >> b & 1 == 1;
        let components = Components::new(&edges);
        let sums = components.sums_over_reach(&[(0, 1), (1, 2), (2, 4), (3, 8)]);
        for (a, b) in pairs() {
            let of_a = components.of(a);
            let of_b = components.of(b);
            assert_eq!(of_a == of_b, a == b || (reaches(a, b) && reaches(b, a)));
            assert!(!reaches(a, b) || of_b <= of_a);
            assert_eq!(components.is_cycle(of_a), reaches(a, a));
            assert_eq!(sums[of_a as usize], reach[a as usize] | 1 << a);
        }
    }
}

#[test]
fn dominators_and_frontiers_agree_with_paths() {
    for edges in flow_graphs() {
        let dominators = Dominators::new(edges.as_slice(), 0);
        let frontiers = dominators.frontiers(edges.as_slice());
        for (a, b) in pairs() {
            assert_eq!(dominators.dominates(a, b), dominates(&edges, a, b), "{edges:?}");
            let leads_to_b = |from: u32| edges[from as usize].contains(&b);
            let dominates_an_edge =
                (0..4).any(|from| leads_to_b(from) && dominates(&edges, a, from));
            let is_frontier = dominates_an_edge && (a == b || !dominates(&edges, a, b));
            assert_eq!(frontiers[a].contains(&b), is_frontier, "{edges:?}");
        }
    }
}

#[test]
fn no_cycle_is_left_without_the_back_edges() {
    for mut edges in flow_graphs() {
        for (from, to) in back_edges(edges.as_slice()) {
            assert_eq!(reach(&edges, to, 0) >> from & 1, 1, "{edges:?}");
            edges[from as usize].retain(|&target| target != to);
        }
        assert!((0..4).all(|node| reach(&edges, node, 0) >> node & 1 == 0), "{edges:?}");
    }
}

#[test]
fn the_first_of_two_arms_comes_first() {
    let diamond: &Edges = &[vec![2, 1], vec![3], vec![3], vec![], vec![0]];
    assert_eq!(reverse_postorder(diamond, 0), [0, 2, 1, 3]);
}

#[test]
fn loops_nest() {
    // 1 heads a loop that holds the loop of 3 and 2, and 5 is not reachable.
    let nested: &Edges = &[vec![1], vec![3], vec![3, 1, 4], vec![2], vec![], vec![5]];
    assert_eq!(*loop_depths(nested, 0), [0, 1, 2, 2, 0, 0]);
}

#[test]
fn a_cycle_with_two_entries_is_irreducible() {
    let forest = |into: &[(u32, u32)]| LoopForest::new(3, &Groups::new(3, into));
    assert!(forest(&[(1, 0), (2, 1), (1, 2)]).is_reducible);
    assert!(!forest(&[(1, 0), (2, 1), (1, 2), (2, 0)]).is_reducible);
}

#[test]
fn a_long_ring_needs_no_deep_stack() {
    const COUNT: u32 = 200_000;
    let edges: Vec<_> = (1..=COUNT).map(|next| vec![next % COUNT]).collect();
    assert_eq!(Components::new(&edges).count(), 1);
    assert_eq!(Dominators::new(edges.as_slice(), 0).immediate(COUNT - 1), COUNT - 2);
    assert!(loop_depths(edges.as_slice(), 0).iter().all(|&depth| depth == 1));
}
