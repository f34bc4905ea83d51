use proptest::prelude::*;
use twizzle::formats::Format;
use twizzle::model::Target;
use twizzle::{Image, Material, Model, Part, shapes};

use crate::common::*;

const MESH_FORMATS: [Format; 5] =
    [Format::Obj, Format::Ply, Format::Stl, Format::Glb, Format::Gltf];

/// Two parts with everything on them.
fn rich_model(seed: u64, origin: [f64; 3]) -> Model {
    let part = |seed| {
        let torus = shapes::torus(2.0, 1.0, 4, 3).unwrap();
        let count = torus.positions().len();
        let colors = points(count, seed)
            .into_iter()
            .map(|rgb| rgb.map(|value| (value.abs() * 255.0).round() / 255.0))
            .map(|[r, g, b]| [r, g, b, 1.0]);
        let mesh = torus
            .with_positions(points(count, seed ^ 2))
            .and_then(|mesh| mesh.with_colors(colors.collect()))
            .unwrap();
        let mesh = mesh
            .with_target(Target::new("smile", &points(count, seed ^ 4), &[], &[]).unwrap())
            .unwrap();
        let texture = Some(Image::new(1, 1, vec![[9, 8, 7, 255]]).unwrap().into());
        Part {
            name: format!("part {seed}"),
            material: Material { name: "paint".into(), texture, ..Material::default() },
            ..mesh.into()
        }
    };
    let mut model = Model::new(vec![part(seed), part(seed ^ 1)]);
    model.origin = origin;
    model
}

#[test]
fn a_writer_lists_what_it_left_out() {
    let notices = |format: Format| {
        format.write(&rich_model(1, [0.0; 3]), &mut Vec::new(), &mut Shelf::default()).unwrap()
    };
    assert_eq!(notices(Format::Obj), ["left out what OBJ cannot hold: morph targets"]);
    assert_eq!(
        notices(Format::Stl),
        [
            "left out what STL cannot hold: the division into parts, names of parts, names of materials, normals, UVs, colours, textures, morph targets"
        ]
    );
    assert!(notices(Format::Glb).is_empty());
    assert!(
        Format::Stl
            .write(
                &shapes::random_cloud(5, 1.0, 1).unwrap().into(),
                &mut Vec::new(),
                &mut Shelf::default()
            )
            .is_err()
    );
}

proptest! {
    #![proptest_config(cases(30))]

    #[test]
    fn meshes_keep_their_detail_near_zero_and_far_from_it(seed: u64, far: bool) {
        let model = rich_model(seed, if far { [640_000.0, -5_400_000.0, 0.0] } else { [0.0; 3] });
        for format in MESH_FORMATS {
            let again = Shelf::round_trip(format, &model);
            assert_same_surface(&model, &again, if far { 1e-6 } else { 0.0 });
            if format != Format::Stl {
                let (before, after) = (model.to_cloud(), again.to_cloud());
                approx::assert_abs_diff_eq!(before.uvs().unwrap().as_flattened(), after.uvs().unwrap().as_flattened(), epsilon = 1e-6);
                approx::assert_abs_diff_eq!(before.colors().unwrap().as_flattened(), after.colors().unwrap().as_flattened(), epsilon = 1e-6);
                approx::assert_abs_diff_eq!(before.normals().unwrap().as_flattened(), after.normals().unwrap().as_flattened(), epsilon = 1e-6);
                prop_assert_eq!(&again.parts[0].material.texture, &model.parts[0].material.texture);
            }
        }
        let again = Shelf::round_trip(Format::Glb, &model);
        prop_assert_eq!((again.parts[1].mesh.targets(), &again.parts[1].name), (model.parts[1].mesh.targets(), &model.parts[1].name));
    }

    #[test]
    fn point_lists_keep_positions_and_colours(seed: u64) {
        let model = rich_model(seed, [0.0; 3]);
        for format in [Format::Xyz, Format::Pts, Format::Csv] {
            let (before, after) = (model.to_cloud(), Shelf::round_trip(format, &model).to_cloud());
            prop_assert_eq!((before.positions(), before.colors()), (after.positions(), after.colors()));
        }
    }
}

proptest! {
    #![proptest_config(cases(3000))]

    #[test]
    fn a_damaged_file_is_refused_or_gives_a_model_that_saves(
        format in prop::sample::select([&MESH_FORMATS[..], &[Format::Csv, Format::Pts]].concat()),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&b"0199-. /\n\"[}e\xFF\0"[..]), 0..4), 1..4),
    ) {
        let (mut shelf, mut bytes) = (Shelf::default(), Vec::new());
        format.write(&rich_model(1, [0.0; 3]), &mut bytes, &mut shelf).unwrap();
        for (place, byte, kind) in edits {
            let place = place.index(bytes.len());
            match kind {
                0 => bytes.truncate(place + 1),
                1 => bytes.insert(place, byte),
                _ => bytes[place] = byte,
            }
        }
        if let Ok(loaded) = format.read(&bytes, &mut shelf) {
            prop_assert_eq!(Shelf::round_trip(Format::Ply, &loaded.model).triangle_count(), loaded.model.triangle_count());
            _ = Format::Glb.write(&loaded.model, &mut Vec::new(), &mut shelf);
        }
    }
}
