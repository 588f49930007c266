//! Pairs that are not in the graph.

use edgecp::{Basis, Guarantee, Model, Options, Pairs, ReadOptions, Source, evaluate_for};
use edgecp_synthetic::{Shape, Synthetic};

use crate::{
    assert_covers, bounds, coverage, fit, fixture, graph_of, mean_width, source, truth_of,
};

type Row = (u32, u32, f64);

/// Takes some rows out of a graph, and gives them as pairs with their weights.
fn take_out(graph: &mut Synthetic, is_asked: impl Fn(&Row) -> bool) -> (Pairs, Vec<f64>) {
    let rows: Vec<_> = graph.rows.extract_if(.., |row| is_asked(row)).collect();
    (
        rows.iter().map(|row| (row.0.to_string(), row.1.to_string())).collect(),
        rows.iter().map(|row| row.2).collect(),
    )
}

fn at_random(row: &Row) -> bool {
    crate::is_drawn(row.2.to_bits())
}

fn both_ways(&(a, b, _): &Row) -> bool {
    crate::is_drawn(u64::from(a.min(b)) << 32 | u64::from(a.max(b)))
}

fn at_new_nodes(&(a, b, _): &Row) -> bool {
    a % 10 == 3 || b % 10 == 3
}

#[test]
fn pairs_new_routes_and_new_nodes_are_covered_by_the_model() {
    type Choice = fn(&Row) -> bool;
    let situations: [(&str, Shape, Choice); 5] = [
        ("pairs", Shape::PowerLaw, at_random),
        ("directed pairs", Shape::Grid, at_random),
        ("new routes", Shape::Grid, both_ways),
        ("new nodes", Shape::PowerLaw, at_new_nodes),
        ("new users and items", Shape::Ratings, at_new_nodes),
    ];
    for (name, shape, is_asked) in situations {
        assert_covers(name, 4, |seed| {
            let mut graph = shape.generate(4000, seed);
            let (pairs, truth) = take_out(&mut graph, is_asked);
            let model =
                Model::fit(&graph.with_blanks(|_| false).unwrap(), &Options::default()).unwrap();
            let answers = model.predict(&pairs).unwrap();
            let vouched =
                answers.iter().filter(|answer| answer.guarantee == Guarantee::Approximate);
            assert!(vouched.count() as f64 > 0.95 * answers.len() as f64, "{name}");
            assert!(answers.iter().any(|answer| answer.upper != answers[0].upper), "{name}");
            coverage(&answers, &truth)
        });
    }
}

#[test]
fn no_pair_changes_another_answer_and_a_saved_model_gives_the_same() {
    let model = fit(&Shape::Grid.generate(1500, 0), "context");
    let blanks = bounds(&model.predict_blanks().unwrap());
    let ids = [("1", "2"), ("1", "200"), ("zed", "7"), ("7", "ann"), ("ann", "zed"), ("5", "5")];
    let together = bounds(&model.predict(&Pairs::from_iter(ids)).unwrap());
    let loaded = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    for (pair, expected) in ids.into_iter().zip(together) {
        assert_eq!(
            bounds(&loaded.predict(&Pairs::from_iter([pair])).unwrap()),
            [expected],
            "{pair:?}"
        );
    }
    assert_eq!(bounds(&model.predict_blanks().unwrap()), blanks);
}

#[test]
fn a_new_node_is_answered_from_its_attributes() {
    let size = |node: u32| f64::from(node * node % 97);
    let table = |is_listed: fn(&u32) -> bool| {
        let rows = (0..420).filter(is_listed).map(|node| format!("{node},{}\n", size(node)));
        format!("id,size\n{}", rows.collect::<String>())
    };
    assert_covers("new nodes with attributes", 2, |seed| {
        let mut graph = Shape::PowerLaw.generate(4000, seed);
        graph.rows.iter_mut().for_each(|row| row.2 = size(row.0) + size(row.1) + row.2.ln());
        let (mut pairs, truth) = take_out(&mut graph, at_new_nodes);
        let mut edges = Vec::new();
        graph.write_csv(&mut edges, |_| false).unwrap();
        let fit = |nodes: &str| {
            let data = graph_of(str::from_utf8(&edges).unwrap(), Some(nodes));
            Model::fit(&data, &Options::default()).unwrap()
        };
        assert!(mean_width(&fit(&table(|_| true)).predict(&pairs).unwrap()) < 10.0);

        let saved = fit(&table(|node| node % 10 != 3)).to_bytes().unwrap();
        let saved = Model::from_bytes(&saved).unwrap();
        let bare = saved.predict(&pairs).unwrap();
        assert!(mean_width(&bare) > 50.0 && bare[0].basis == Basis::UnseenNode);

        let nodes = saved.read_nodes(&source(&table(|_| true)), &ReadOptions::default());
        pairs.nodes = Some(nodes.unwrap());
        let answers = saved.predict(&pairs).unwrap();
        assert!(mean_width(&answers) < 10.0);
        coverage(&answers, &truth)
    });
}

#[test]
fn pairs_beyond_every_known_value_have_no_guarantee_but_follow_the_trend() {
    let model = Model::fit(
        &edgecp::read(fixture("cases/longer-than-any.csv")).unwrap(),
        &Options::default(),
    )
    .unwrap();
    let file = Source::from_path(fixture("cases/longer-than-any.pairs.csv")).unwrap();
    let pairs = model.read_pairs(&file, &ReadOptions::default()).unwrap();
    let answers = model.predict(&pairs).unwrap();
    assert!(answers.iter().all(|answer| answer.guarantee == Guarantee::None));
    assert!(model.caveats_of(&answers)[0].contains("\"length\""));
    assert!(coverage(&answers, &truth_of("longer-than-any")) >= 0.8);
}

#[test]
fn evaluating_for_pairs_takes_edges_like_them_out() {
    let widths = [at_random, at_new_nodes].map(|is_asked| {
        let mut graph = Shape::Complete.generate(8000, 1);
        let (pairs, _) = take_out(&mut graph, is_asked);
        let data = graph.with_blanks(|_| false).unwrap();
        let found = evaluate_for(&data, &pairs, &["context"], &Options::default()).unwrap();
        let real =
            mean_width(&Model::fit(&data, &Options::default()).unwrap().predict(&pairs).unwrap());
        assert!((0.75..1.33).contains(&(found.methods[0].metrics.width / real)));
        real
    });
    assert!(widths[1] > 2.0 * widths[0]);
}

#[test]
fn a_missing_year_and_a_new_kind_of_node_have_no_guarantee() {
    let year = |row: usize| [2010, 2011, 2013, 2014][row % 4];
    let line = |row: usize| format!("a{},b{},{},{}\n", row % 40, row / 40, row % 7, year(row / 3));
    let edges = format!("source,target,weight,year\n{}", (0..1200).map(line).collect::<String>());
    let kinds: String = (0..40).map(|node| format!("a{node},{}\n", ["x", "y"][node % 2])).collect();
    let data = graph_of(&edges, Some(&format!("id,kind\n{kinds}usual,x\nodd,z\n")));
    let model = Model::fit(&data, &Options::default()).unwrap();
    let text = "source,target,year\na1,a2,2011\na1,a2,2012\nusual,b1,2011\nodd,b1,2011\n";
    let pairs = model.read_pairs(&source(text), &ReadOptions::default()).unwrap();
    let found: Vec<_> =
        model.predict(&pairs).unwrap().iter().map(|answer| answer.guarantee).collect();
    assert_eq!(found, [Guarantee::Approximate, Guarantee::None].repeat(2));
}
