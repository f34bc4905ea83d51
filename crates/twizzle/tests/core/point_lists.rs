use proptest::prelude::*;
use twizzle::formats::{Format, NoCompanions};
use twizzle::{Mesh, Model, Up};

use crate::common::*;

const TWO: [[f32; 3]; 2] = [[1.5, -2.0, 3.0], [4.0, 0.005, 6.25]];

fn read(text: impl AsRef<[u8]>) -> Model {
    read_as(Format::Txt, text.as_ref())
        .unwrap_or_else(|error| panic!("{error} in {:?}", String::from_utf8_lossy(text.as_ref())))
        .model
}

fn mesh(text: &str) -> Mesh {
    read(text).parts.remove(0).mesh
}

fn error(text: &str) -> String {
    read_as(Format::Txt, text.as_bytes()).expect_err(text).to_string()
}

#[test]
fn every_spelling_reads_the_same() {
    let spellings = [
        "Vertices: 2\n1.5 -2 3\n4 0.005 6.25\n",
        "VERTICES:2\r\n\r\n/ a comment\r\n  1.5 \t -2     3  \r\n+4 5E-3 6.25",
        "vertices : 2\r1.5 -2 3\r4 .005 6.25\r\x1a",
        "\u{feff}Vertices: 2\n1.5, -2, 3\n4, 0.005, 6.25\n",
        "1.5 -2 3 # first\n4 0.005 6.25 // second\n",
        "2\n1,5 -2 3\n4 0,005 6,25\n",
        "1\n1.5 -2 3\n1\n4 0.005 6.25\n",
        "Survey of 2026, part 2\n\nX;Y;Z\n1,5;-2;3\n;;\n4;0,005;6,25;\n",
        "\"x\",\"y\",\"z\"\n\"1,5\",\"-2\",\"3\"\n\"4\",\"0,005\",\"6,25\"\n",
        "//Z\tY\tX\n3\t-2\t1.5\n6.25\t0.005\t4\n",
        "Point name,Easting (m),Northing (m),Height (m)\nold oak,1.5,\u{2212}2,3\n\"gate, north\",4,0.005,6.25\n",
        "x,,y,z\n1.5,,-2,3 # first\n4,,0.005,6.25\n",
        "# x y z, as exported by our scanner\n1.5\t\t-2\t3\n4\t0.005\t6.25\n",
    ];
    for text in spellings {
        assert_eq!(mesh(text), Mesh::cloud(TWO.to_vec()).unwrap(), "{text:?}");
    }
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide: Vec<u8> = spellings[3].encode_utf16().flat_map(order).collect();
        assert_eq!(read(wide).parts[0].mesh.positions(), TWO);
    }
    assert_eq!((read(spellings[0]).up, read(spellings[4]).up), (Up::Y, Up::Z));
}

#[test]
fn faults_name_their_line_and_cause() {
    let faults = [
        ("Vertices: 1\n1 2 3\n4 5 6\n", "line 1: declares 1 points, but 2 follow"),
        (
            "Vertices: 3\n1 2 3\n4 5 6\n\n",
            "line 3: the points end after 2 of the 3 that line 1 declares",
        ),
        (
            "Vertices: 99999999999999999999\n1 2 3",
            "line 2: the points end after 1 of the 99999999999999999999",
        ),
        ("Vertices: 2\r\n1 2 3\r\n4 5", "line 3: expected 3 values, but found 2"),
        ("Vertices: 2\n1 2 3\n4", "line 3: "),
        ("Vertices: many\n1 2 3\n", "line 1: \"Vertices: many\" does not give a whole number"),
        ("Vertices: -1\n", "line 1: \"Vertices: -1\" does not give a whole number"),
        ("1 2 3\r4 five 6\r", "line 2: \"five\" is not a number"),
        ("1 2x 3\n4 5 6\n", "line 1: \"2x\" is not a number"),
        ("1 2 1e39\n", "line 1: \"1e39\" is too large"),
        ("1 2 3\n4\n", "line 2: expected a point"),
        ("1.5 2 3\n1,234 5 6\n", "line 2: the comma in \"1,234\" is ambiguous"),
        ("x,y,z\n1,5,2,5,3,5\n", "line 2: 6 values, but line 1 names 3 columns"),
        (
            "1 .5 0 0\n2 .1 0 0\n3 .7 0 0\n4 0 0 0\n5 0 0 0\n",
            "line 1: the first column counts the rows",
        ),
        ("x,y,z\n#DIV/0!,2,3\n4,5,6\n", "line 2: \"#DIV/0!\" is not a number"),
        ("1 2 3\n#N/A 5 6\n", "line 2: \"#N/A\" is not a number"),
        ("", "no points found"),
    ];
    for (text, expected) in faults {
        assert!(error(text).starts_with(expected), "{text:?} gave {:?}", error(text));
    }
    assert!(!error("1 2 3\n4 5 \u{9b}2J\n").contains('\u{9b}'));
}

#[test]
fn a_fault_deep_in_a_large_file_has_the_right_line() {
    assert_eq!(
        error(&("1.25 2.5 3.75\r\n".repeat(200_000) + "1 2 oops\r\n1 2 3")),
        "line 200001: \"oops\" is not a number"
    );
}

#[test]
fn further_columns_are_told_apart() {
    let orange = Some(&[[1.0, 0.2, 0.0, 1.0]][..]);
    assert_eq!(mesh("0 0 0 255 51 0").colors(), orange);
    assert_eq!(
        mesh("0 0 0 1 0.2 0 \n0 0 0 0.1 0.1 0.1").colors().unwrap()[0],
        [1.0, 0.2, 0.0, 1.0]
    );
    assert_eq!(mesh("0 0 0 0.6 0 -0.8").normals(), Some(&[[0.6, 0.0, -0.8]][..]));
    let leica = mesh("1\n0 0 0 -1613 255 51 0");
    assert_eq!((leica.colors(), &leica.attributes()[0].values[..]), (orange, &[-1613.0][..]));
    let both = mesh("0 0 0 0 0.6 0.8 255 51 0");
    assert_eq!((both.colors(), both.normals().is_some()), (orange, true));
    let named = mesh("time,Blue,Green,Red,x,y,z\n1700000000.25,0,13107,65535,1,2,3");
    assert_eq!((named.colors(), named.attributes()[0].values[0]), (orange, 1_700_000_000.25));
    assert!(
        read_as(Format::Txt, b"0 0 0 10 66 50 83").unwrap().notices[0]
            .starts_with("took columns 5 to 7 as red")
    );
}

#[test]
fn far_off_points_keep_their_digits_despite_a_stray_zero() {
    let rows: String = (0..20).map(|i| format!("2898{i:02}.15 43209{i:02}.613 170.76\n")).collect();
    let text = format!("Vertices: 21\n{rows}0 0 0\n");
    let mut written = Vec::new();
    Format::Txt.write(&read(&text), &mut written, &mut NoCompanions).unwrap();
    assert_eq!(String::from_utf8(written).unwrap(), text);
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn what_is_written_reads_back_exactly(count in 0..40_usize, scale in -20..20, seed: u64) {
        let cloud: Vec<_> = points(count, seed).iter().map(|point| point.map(|value| value * 10_f32.powi(scale))).collect();
        let mut bytes = Vec::new();
        Format::Txt.write(&Mesh::cloud(cloud.clone()).unwrap().into(), &mut bytes, &mut NoCompanions).unwrap();
        let model = read(bytes);
        if model.origin == [0.0; 3] {
            prop_assert_eq!(model.parts[0].mesh.positions(), cloud);
        }
    }
}

#[test]
fn white_points_stay_white_in_a_pts() {
    let cloud = Mesh::cloud(TWO.to_vec()).unwrap().with_colors(vec![[1.0; 4]; 2]).unwrap();
    let back = Shelf::round_trip(Format::Pts, &cloud.into());
    assert_eq!(back.parts[0].mesh.colors().unwrap(), [[1.0; 4]; 2]);
}

#[test]
fn doubtful_rows_are_mentioned_and_slight_faults_forgiven() {
    let loaded = read_as(Format::Xyz, "1.0x 2.0x 3\n4 5 6\n7 8 9").unwrap();
    assert_eq!(loaded.notices, ["took line 1 as a title, not a point: \"1.0x 2.0x 3\""]);
    let scan = mesh("x y z nx ny nz r g b\n1 2 3 nan nan nan 1.01 0.5 0\n4 5 6 0 0 1 0 0 0");
    assert_eq!(scan.normals().unwrap(), [[0.0; 3], [0.0, 0.0, 1.0]]);
    assert_eq!(scan.colors().unwrap()[0][1], 0.5);
}

#[test]
fn further_columns_stay_plain_values_whatever_they_are_called() {
    let model = read("x,y,z,u,v,k,K,\" =1+1\"\n1,2,3,0.5,0.25,1,2,3");
    for format in [Format::Ply, Format::Glb, Format::Csv] {
        let back = Shelf::round_trip(format, &model).parts.remove(0).mesh;
        let mut values: Vec<f64> = back.attributes().iter().map(|it| it.values[0]).collect();
        values.sort_by(f64::total_cmp);
        assert_eq!((values, back.uvs()), (vec![0.25, 0.5, 1.0, 2.0, 3.0], None), "{format:?}");
        assert!(
            format != Format::Csv || back.attributes().iter().all(|it| !it.name.starts_with('='))
        );
    }
}

#[test]
fn points_with_no_depth_are_left_out_with_a_notice() {
    let texts = [
        "1 2 3\n4 nan 6\n7 8 9",
        "-1.#IND -1.#IND -1.#IND\n1 2 3\n7 8 9",
        "3\n1 2 3\n4 5 inf\n7 8 9",
        "x,y,z\n,,\n1,2,3\n7,8,9",
        "x;y;z;i\n1;2;3;0\n4;5;;1\n7;8;9;2",
        "1,2,3\nNA,NA,NA\n7,8,9",
        "x\ty\tz\n1\t2\t3\n4\t\t6\n7\t8\t9",
    ];
    for text in texts {
        let loaded = read_as(Format::Csv, text).unwrap();
        assert_eq!(
            loaded.model.parts[0].mesh.positions(),
            [[1.0, 2.0, 3.0], [7.0, 8.0, 9.0]],
            "{text:?}"
        );
        assert_eq!(loaded.notices, ["left out 1 point whose position is missing or not finite"]);
    }
}

#[test]
fn labels_and_a_data_frames_index_are_not_coordinates() {
    let texts = [
        "post,1.5,2,3\nwall,4,5,6",
        "P1 1.5 2 3\n17 4 5 6",
        "1.5,2,3,post\n4,5,6,7",
        ",a,b,c\n0,1.5,2,3\n1,4,5,6",
        ",0,1,2\n0,1.5,2,3\n1,4,5,6",
        ",x,y,z\n0,1.5,2,3\n1,4,5,6",
        "0,1,2\n1.5,2.0,3.0\n4.0,5.0,6.0",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,2,3\n\"2\",4,5,6",
    ];
    for text in texts {
        assert_eq!(
            mesh(text),
            Mesh::cloud(vec![[1.5, 2.0, 3.0], [4.0, 5.0, 6.0]]).unwrap(),
            "{text:?}"
        );
    }
    assert_eq!(mesh("0,1,2\n3,4,5").positions().len(), 2);
}
