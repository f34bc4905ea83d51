//! What each column of a point list means: by its heading or, without one, by its values.

use crate::Mesh;
use crate::error::Result;
use crate::formats::color::full_scale;
use crate::model::Attribute;

/// The most columns in a list.
pub(super) const COLUMN_LIMIT: usize = 1000;

/// A column other than x, y and z.
pub(super) struct Column {
    /// Counted from 0.
    pub index: usize,
    pub heading: Option<String>,
    pub values: Vec<f64>,
}

type Names = [&'static [&'static str]; 3];

const POSITION: Names = [
    &["x", "easting", "east", "e", "posx", "positionx", "points0", "px", "xcoord", "xcoordinate"],
    &["y", "northing", "north", "n", "posy", "positiony", "points1", "py", "ycoord", "ycoordinate"],
    &[
        "z",
        "elevation",
        "elev",
        "height",
        "altitude",
        "h",
        "posz",
        "positionz",
        "points2",
        "pz",
        "zcoord",
        "zcoordinate",
    ],
];
const NORMAL: Names = [
    &["nx", "normalx", "normals0"],
    &["ny", "normaly", "normals1"],
    &["nz", "normalz", "normals2"],
];
const COLOR: Names = [
    &["red", "r", "rf", "diffusered"],
    &["green", "g", "gf", "diffusegreen"],
    &["blue", "b", "bf", "diffuseblue"],
];

/// A heading without its case, punctuation and unit: `"Pos_X [m]"` is `posx`.
fn plain(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().unwrap_or(heading);
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn find(headings: &[String], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| headings.iter().position(|heading| plain(heading) == *name))
}

fn find_all(headings: &[String], [a, b, c]: Names) -> Option<[usize; 3]> {
    Some([find(headings, a)?, find(headings, b)?, find(headings, c)?])
}

/// Which columns hold x, y and z, if these are headings that say.
pub(super) fn position_columns(headings: &[String]) -> Option<[usize; 3]> {
    find_all(headings, POSITION)
}

/// Gives `mesh` its normals, colours and attributes from the further columns.
pub(super) fn attach(
    mut mesh: Mesh,
    columns: Vec<Column>,
    is_counted: bool,
    notices: &mut Vec<String>,
) -> Result<Mesh> {
    let headings: Option<Vec<String>> =
        columns.iter().map(|column| column.heading.clone()).collect();
    let (normal, color, alpha) = match &headings {
        Some(headings) => {
            (find_all(headings, NORMAL), find_all(headings, COLOR), find(headings, &["alpha", "a"]))
        }
        None => guess(&columns, is_counted, notices),
    };
    let alpha = alpha.filter(|_| color.is_some());
    let rows = 0..mesh.positions.len();
    if let Some(normal) = normal {
        // Normals that a scanner could not estimate are NaN, which says no more than zero does.
        let known =
            |normal: [f32; 3]| if normal.iter().any(|x| x.is_nan()) { [0.0; 3] } else { normal };
        let normals = rows.clone().map(|row| known(normal.map(|i| columns[i].values[row] as f32)));
        mesh = mesh.with_normals(normals.collect())?;
    }
    if let Some(color) = color {
        let full = |channels: &[usize]| {
            let values = channels.iter().flat_map(|&i| &columns[i].values);
            f64::from(full_scale(values.map(|&value| value as f32)))
        };
        let scale = full(&color);
        let alpha = alpha.map(|i| (&columns[i].values, full(&[i])));
        let rgba = |row: usize| {
            let [r, g, b] = color.map(|i| (columns[i].values[row] / scale) as f32);
            [r, g, b, alpha.map_or(1.0, |(values, scale)| (values[row] / scale) as f32)]
        };
        mesh = mesh.with_colors(rows.map(rgba).collect())?;
    }
    let used: Vec<usize> = normal.into_iter().chain(color).flatten().chain(alpha).collect();
    let unused = columns.into_iter().enumerate().filter(|(i, _)| !used.contains(i));
    for (count, (_, column)) in unused.enumerate() {
        let numbered = || format!("column{}", column.index + 1);
        let name = match column.heading {
            None if count == 0 => "intensity".to_owned(),
            Some(heading)
                if !heading.is_empty()
                    && mesh.attributes.iter().all(|other| other.name != heading) =>
            {
                heading
            }
            _ => numbered(),
        };
        mesh = mesh.with_attribute(Attribute::scalar(name, column.values))?;
    }
    Ok(mesh)
}

/// Finds normals, colours and alpha in columns that have no headings.
fn guess(
    columns: &[Column],
    is_counted: bool,
    notices: &mut Vec<String>,
) -> (Option<[usize; 3]>, Option<[usize; 3]>, Option<usize>) {
    let triples = || (2..columns.len()).map(|last| [last - 2, last - 1, last]);
    let all = |i: usize, test: fn(f64) -> bool| columns[i].values.iter().all(|&value| test(value));

    // Unit vectors that were rounded to two decimals still have a squared length within 0.04 of 1.
    let normal = triples().find(|triple| {
        let [x, y, z] = triple.map(|i| columns[i].values.iter());
        let mut squares = x.zip(y).zip(z).map(|((x, y), z)| (x * x + y * y + z * z).max(0.0));
        squares.clone().any(|square| square != 0.0)
            && squares.all(|square| square == 0.0 || (square - 1.0).abs() < 0.04)
    });
    let free = |triple: &[usize; 3]| {
        normal.is_none_or(|normal| triple.iter().all(|i| !normal.contains(i)))
    };
    let ranges: [fn(f64) -> bool; 3] = [
        |value| value.fract() == 0.0 && (0.0..=255.0).contains(&value),
        |value| (0.0..=1.0).contains(&value),
        |value| value.fract() == 0.0 && (0.0..=65535.0).contains(&value),
    ];
    let fitting = |fits| {
        triples()
            .filter(free)
            .filter(|triple| triple.iter().all(|&i| all(i, fits)))
            .collect::<Vec<_>>()
    };
    let candidates =
        ranges.into_iter().map(fitting).find(|found| !found.is_empty()).unwrap_or_default();
    match candidates[..] {
        [] => (normal, None, None),
        [color] => (normal, Some(color), None),
        // A count and then intensity and colour is Leica's PTS.
        [_, color] if is_counted && columns.len() == 4 => (normal, Some(color), None),
        [color, [.., last]]
            if all(last, |value| value == 255.0) || all(last, |value| value == 1.0) =>
        {
            notices.push(format!(
                "took column {} as alpha, since it is always full; if it is not, name the columns on a first line such as \"x y z intensity red green blue\"",
                columns[last].index + 1
            ));
            (normal, Some(color), Some(last))
        }
        // As in Leica's PTS: intensity, then colour.
        [_, color, ..] => {
            let [first, _, last] = color.map(|i| columns[i].index + 1);
            notices.push(format!(
                "took columns {first} to {last} as red, green and blue; if they are not, name the columns on a first line such as \"x y z red green blue intensity\""
            ));
            (normal, Some(color), None)
        }
    }
}
