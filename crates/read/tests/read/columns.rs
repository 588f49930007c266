//! The roles of columns, direction and repeats.

use edgecp_graph::{Kind, Repeats};

use crate::{check, check_with, options, read};

#[test]
fn usual_and_unfamiliar_names() {
    check(
        &[
            "Weight,TO,From\n1.5,b,a\n2,c,b",
            "town,village,cars\na,b,1.5\nb,c,2",
            "a,b,w\na,b,1.5\nb,c,2",
            "source,target,2020\na,b,1.5\nb,c,2",
            "source,target,%\na,b,1.5\nb,c,2",
            "from,to,score,Weight (kg)\na,b,7,1.5\nb,c,7,2",
            "from to weight (kg)\na b 1.5\nb c 2",
            "from,to,year,weight_kg\na,b,7,1.5\nb,c,7,2",
            "from,to,note,cars\na,b,x,1.5\nb,c,x,2",
        ]
        .map(|text| (text, "a-b 1.5, b-c 2")),
    );
    check(&[
        ("from,to,cars,buses\na,b,1,2", "!in: \"cars\", \"buses\" is the weight"),
        ("from,to,score,weight_kg\na,b,1,2", "!in: set weight"),
        ("person,friend,weight,source\na,b,1,web", "!in: set source"),
        ("year,origin_city,dest_city,trips\n2020,a,b,1", "a-b 1"),
        ("batch,origin_city,dest_city,trips\n2020,a,b,1", "!in: set source"),
        ("from,to,id\na,b,1", "!in: a weight are needed"),
        ("a,b\nb,c", "!in: a weight are needed"),
    ]);
}

#[test]
fn row_numbers_of_pandas_and_r() {
    check(
        &[
            ",source,target,weight\n0,a,b,1.5\n1,b,c,2",
            ",town,village,cars\n4,a,b,1.5\n9,b,c,2",
            "Unnamed: 0,town,village,cars\n0,a,b,1.5\n1,b,c,2",
            "#,town,village,cars\n1,a,b,1.5\n2,b,c,2",
            ",0,1,2\n0,a,b,1.5\n1,b,c,2",
            "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",\"a\",\"b\",1.5\n\"2\",\"b\",\"c\",2",
            "\"from\" \"to\" \"weight\"\n\"1\" \"a\" \"b\" 1.5\n\"5\" \"b\" \"c\" 2",
            "  from to weight\n0 a b 1.5\n1 b c 2",
            "V1\tV2\tV3\n1\ta\tb\t1.5\n2\tb\tc\t2",
        ]
        .map(|text| (text, "a-b 1.5, b-c 2")),
    );
    check(&[("id,friend,weight,year\na,b,1,7\na,c,2,7", "a-b 1, a-c 2")]);
    let numbered: String = (0..12).map(|row| format!("{row},50,{},1.5\n", row + 60)).collect();
    check(&[(numbered, "!in: set source")]);
}

#[test]
fn named_columns() {
    let named = |names: [&str; 3]| {
        options(|o| [o.source, o.target, o.weight] = names.map(|name| Some(name.into())))
    };
    check_with(
        &named(["Q", "p", "2020"]),
        &[
            ("2020,p,q\n1,b,a", "a-b 1"),
            ("p,q,2020\nb,a,1", "a-b 1"),
            ("p,q,cars\nb,a,1", "!in: no column \"2020\""),
        ],
    );
    check_with(&named(["2", "3", "1"]), &[("5,7,8", "7-8 5")]);
    check_with(&named(["1", "1", "3"]), &[("a,b,1", "!in: one column")]);
    check_with(&named(["1", "2", "2"]), &[("a,b,1", "!in: another role")]);
}

#[test]
fn attributes() {
    let text = "edge_id,from,to,weight,km,road,name,same\n7,a,b,1,2.5,x,p,k\n8,b,c,2,NA,x,q,k\n9,c,d,3,4,y,,k";
    check(&[(text, "a-b 1, b-c 2, c-d 3, km=2.5/?/4, road=x/x/y")]);
    let (_, summary) = read(text, &options(|o| o.ignore = vec!["KM".into()])).unwrap();
    assert_eq!(summary.columns, ["from", "to", "weight"]);
    assert_eq!(summary.unused, ["edge_id", "km", "name", "same"]);
    check_with(&options(|o| o.ignore = vec!["mi".into()]), &[(text, "!in: no column \"mi\"")]);
}

#[test]
fn declared_directions() {
    check(&[
        ("% asym posweighted\n% 2 2 2\n1 2 3\n2 1 4", "1>2 3, 2>1 4"),
        ("% bip posweighted\n1 1 3", "1:1 3"),
        ("# Directed graph: x.txt\n# FromNodeId\tToNodeId\tWeight\n2\t1\t3", "2>1 3"),
        ("Source,Target,Type,Id,Weight\nb,a,Directed,0,3", "b>a 3"),
        ("Source,Target,Type,Weight\nb,a,Directed,3\nb,c,Undirected,3", "!in, line 3: mixes"),
        ("movieId,userId,rating\n1,1,4\n2,1,5", "1:1 4, 1:2 5"),
        ("user,item,rating,source\n1,1,4,web", "1:1 4"),
    ]);
    let directed = options(|o| o.kind = Some(Kind::Directed));
    check_with(&directed, &[("% sym weighted\n1 2 3", "!in: declares its graph undirected")]);
}

#[test]
fn repeats() {
    let text = "a,a,5\na,b,1\na,b,3";
    check(&[
        (text, "!in: set combine"),
        ("a,b,1\na,b,", "!in: blank) repeat one edge and disagree"),
    ]);
    for (how, expected) in [
        (Repeats::Sum, "a-a 5, a-b 4"),
        (Repeats::Mean, "a-a 5, a-b 2"),
        (Repeats::Min, "a-a 5, a-b 1"),
        (Repeats::Max, "a-a 5, a-b 3"),
    ] {
        check_with(&options(|o| o.combine = how), &[(text, expected)]);
    }
}
