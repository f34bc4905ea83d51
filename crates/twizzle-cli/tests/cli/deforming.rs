use twizzle::shapes::Bar;

use crate::common::Folder;

fn folder() -> Folder {
    Folder::with([("box.stl", Bar::new([20.0, 20.0, 30.0]).mesh().unwrap().into())])
}

#[test]
fn a_box_twists_smoothly_by_default_and_keeps_its_triangles_on_request() {
    let folder = folder();
    assert!(
        folder
            .run("deform box.stl out.stl twist:360")
            .starts_with("twist:360,axis=z,origin=0/0/-15,range=-15..15\n12 triangles became")
    );
    // The corners sweep a circle.
    let size = folder.open("out.stl").bounds().unwrap().size();
    assert!((size.x - 800_f32.sqrt()).abs() < 0.05 && size.z == 30.0);
    folder.run("deform box.stl same.stl taper:1 --keep-topology");
    assert_eq!(
        (folder.open("same.stl").triangle_count(), folder.open("same.stl").bounds().unwrap().max.x),
        (12, 20.0)
    );
}

#[test]
fn mistakes_and_folds_are_explained() {
    let folder = folder();
    assert!(
        folder
            .exits(2, "deform box.stl out.stl bend:45,towards=x")
            .contains("as in bend:45,axis=z,toward=x")
    );
    assert!(
        folder
            .exits(1, "deform box.stl out.stl twist:360 --budget 100")
            .contains("raise --tolerance or --budget")
    );
    assert!(!folder.path("out.stl").exists());
    assert!(folder.run("deform box.stl out.stl bend:350").contains("turned inside out"));
}

#[test]
fn shader_text_does_not_depend_on_the_values() {
    let folder = folder();
    let code = |line| folder.run(line).split_once("// twizzle_parameters").unwrap().0.to_owned();
    assert_eq!(
        code("shader twist:90 wave:5%"),
        code("shader twist:-7,axis=x wave:1,phase=9 --model box.stl")
    );
    assert!(
        code("shader bend:9,weights=mask -l wgsl")
            .contains("fn twizzle_deform(vertex: TwizzleVertex, weight0: f32)")
    );
}

#[test]
fn baked_targets_blend_back_to_their_shapes() {
    let folder = folder();
    folder.run("deform box.stl wide.stl taper:1 --keep-topology");
    folder.run("bake box.stl a.glb wide.stl");
    folder.run("bake a.glb b.glb turned=twist:45 turned=taper:-0.5");
    assert_eq!(folder.open("b.glb").target_names(), ["wide", "turned"]);
    folder.run("blend b.glb half.obj wide=0.5 1=0");
    assert_eq!(folder.open("half.obj").bounds().unwrap().max.x, 15.0);
    assert!(folder.exits(1, "blend b.glb c.obj wid=1").contains("the closest are \"wide\""));
    assert!(folder.exits(1, "bake box.stl c.obj wide.stl").contains("only .glb"));
}

#[test]
fn steps_that_would_disappoint_are_pointed_out() {
    let folder = folder();
    assert!(
        folder.run("deform box.stl a.stl twist:30,range=200..300").contains("no vertex has moved")
    );
    assert!(!folder.run("deform box.stl a.stl twist:30").contains("warning"));
    let twice = "deform box.stl a.stl lattice:1,move=1/1/2/0/0/20,move=1/1/2/5/0/0";
    assert!(folder.exits(2, twice).contains("1/1/2 is moved twice"));

    folder.run("bake box.stl b.glb t=twist:180 --keep-topology");
    assert_eq!(folder.open("b.glb").triangle_count(), 12);
    assert!(folder.run("bake box.stl b.glb t=twist:180").contains("12 triangles became"));
    folder.run("blend b.glb posed.stl t=1");
    folder.run("deform box.stl twisted.stl twist:180");
    let [posed, twisted] = ["posed.stl", "twisted.stl"].map(|name| folder.open(name).area());
    assert!((posed / twisted - 1.0).abs() < 1e-4, "{posed} {twisted}");
}

#[test]
fn targets_are_edited_and_transferred() {
    let mut beard = twizzle::Model::from(twizzle::shapes::sphere(1.03, 21, 11).unwrap());
    let near = beard.clone();
    beard.convert(twizzle::Up::Y, 100.0).unwrap();
    let folder = Folder::with([
        ("face.glb", twizzle_io::gallery::face().unwrap()),
        ("near.obj", near),
        ("far.obj", beard),
    ]);
    folder.run("bake face.glb more.glb --mix beam=smile,puff:0.5 --split smile --drop 0 --drop 1 --rename 2=scowl");
    folder.run("transfer more.glb near.obj beard.glb");
    assert_eq!(
        folder.open("beard.glb").target_names(),
        ["scowl", "puff", "tilt", "beam", "smileLeft", "smileRight"]
    );
    assert!(folder.exits(1, "transfer face.glb far.obj out.glb").contains("do not overlap"));
    assert!(folder.run("transfer face.glb far.obj out.glb puff --fit").contains("times as large"));
    assert_eq!(folder.open("out.glb").target_names(), ["puff"]);
    assert!(
        folder
            .exits(1, "transfer near.obj face.glb out.glb")
            .contains("near.obj: it has no morph targets")
    );
}

#[test]
fn a_point_that_a_curves_file_lacks_is_reported() {
    let folder = Folder::with([("ball.obj", twizzle::shapes::sphere(1.0, 8, 4).unwrap().into())]);
    std::fs::write(folder.path("route.csv"), "x,y,z\n0,0,0\n,1,0\n0,5,0\n").unwrap();
    for line in ["deform ball.obj out.obj", "shader"] {
        assert!(folder.run(&format!("{line} path:1,file=route.csv")).contains("note: route.csv: "));
    }
}
